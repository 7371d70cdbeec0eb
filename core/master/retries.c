#include "master/retries.h"

#include <inttypes.h>
#include <sys/param.h>

#include "base/clock.h"

enum {
    MAX_DOUBLINGS = 8, /* of a pause that starts at one second */
    MAX_EXPLAINED = 10
};

#define RECORD struct retry
SCHEMA(retry, FIELD(1, task), FIELD(2, failures), MOMENT(3, not_before), FIELD(4, reason));
#undef RECORD

static struct retry *find(const struct job *job, int64_t task)
{
    ARRAY_EACH(retry, &job_extras(job)->retries)
        if (retry->task == task)
            return retry;
    return NULL;
}

int64_t retries_attempt(const struct run *run)
{
    const struct retry *retry = find(run->job, run->record.task);
    return retry ? retry->failures + 1 : 1;
}

int64_t retries_allowed(const struct state *state)
{
    int64_t attempts = (int64_t)config_get_number(state->cluster->global, "pre_attempts");
    return MAX(attempts, 1);
}

void retries_explain(const struct job *job, struct texts *reasons)
{
    int explained = 0;
    ARRAY_EACH(retry, &job_extras(job)->retries) {
        if (task_map_get(job->waiting, retry->task) < 0 || explained++ >= MAX_EXPLAINED)
            continue;
        struct label who =
            job->array ? label_format("Task %" PRId64, retry->task) : label_format("Job");
        texts_adopt(reasons, xformat("%s will be tried again: %s", who.text, retry->reason));
    }
}

static void pause_job(struct state *state, struct job *job, int64_t until)
{
    if (job_delayed_until(job) < until)
        state_delay_job(state, job, until);
}

void retries_note(struct state *state, struct job *job, const struct event *event)
{
    struct retry *retry = find(job, event->tasks.first);
    if (!retry) {
        struct retries *retries = &job_make_extras(job)->retries;
        retry = ARRAY_PUSH(retries);
        retry->task = event->tasks.first;
    }
    retry->not_before = event->time + (MS_PER_SECOND << MIN(retry->failures, MAX_DOUBLINGS));
    retry->failures++;
    text_replace(&retry->reason, text_or(event->reason, ""));
    pause_job(state, job, retry->not_before);
}

void retries_forget(struct job *job, const struct task_range *tasks)
{
    if (!job->extras)
        return;
    struct retries *retries = &job->extras->retries;
    for (size_t i = retries->count; i-- > 0;) {
        if (task_range_contains(tasks, retries->items[i].task)) {
            record_clear(&retry_schema, &retries->items[i]);
            ARRAY_REMOVE(retries, &retries->items[i]);
        }
    }
}

void retries_restore(struct state *state, struct job *job, struct retries *stored)
{
    if (stored->count == 0) {
        ARRAY_CLEAR(stored);
        return;
    }
    job_make_extras(job)->retries = *stored;
    *stored = (struct retries){ 0 };
    ARRAY_EACH(retry, &job->extras->retries)
        pause_job(state, job, retry->not_before);
}
