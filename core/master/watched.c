#include "master/watched.h"

#include <inttypes.h>

#include "model/standing.h"

enum {
    RECORDS_IN_PAGE = 500
};

/*
 * Any task of which neither the state nor the history knows has been lost; or, if the job repeats
 * the failures of another, was done before.
 */
static void take_range(struct watched *watched, bool array, struct task_range tasks, bool is_repeat)
{
    watched->array = array;
    watched->tasks = tasks;
    watched->standings = task_map_create(&tasks, is_repeat ? PHASE_DONE : PHASE_FAILED);
}

static void look_at(struct watched *watched, const struct job *job)
{
    struct job_record record;
    job_read_record(job, &record);
    take_range(watched, job->array, job_tasks(&record.spec), record.spec.failed_in);
    record_clear(&job_record_schema, &record);

    int64_t live = job->running;
    ARRAY_EACH(span, &job->waiting->spans) {
        struct task_range tasks = task_map_range(job->waiting, span);
        live += task_range_count(&tasks);
        task_map_put(&watched->standings, tasks.first, tasks.last,
                     standing_from_flags(span->flags));
    }
    const struct run *run;
    TAILQ_FOREACH(run, &job->runs, in_job)
        task_map_put(&watched->standings, run->record.task, run->record.task,
                     standing_from_flags(run->record.flags | TASK_RUNNING));
    watched->is_complete = live == task_range_count(&watched->tasks);
}

struct watched *watched_hold(struct state *state, int64_t id)
{
    struct watched *watched = map_get_id(&state->watched, id);
    if (!watched) {
        watched = xalloc(sizeof *watched);
        watched->id = id;
        watched->state = state;
        map_put_id(&state->watched, &watched->id, watched);
        const struct job *job = state_find_job(state, id);
        if (job)
            look_at(watched, job);
    }
    watched->references++;
    return watched;
}

void watched_release(struct watched *watched)
{
    if (--watched->references > 0)
        return;
    map_remove_id(&watched->state->watched, watched->id);
    task_map_clear(&watched->standings);
    free(watched);
}

struct past watched_past(const struct watched *watched)
{
    return (struct past){ .id = watched->id,
                          .array = watched->array,
                          .tasks = watched->tasks,
                          .endings.step = watched->tasks.step };
}

static int note_submission(void *context, int64_t number, void *entry, struct drover_error *err)
{
    (void)number;
    (void)err;
    struct past *past = context;
    const struct event *event = entry;
    if (event->type == EVENT_SUBMITTED) {
        past->array = event->array;
        past->is_repeat = event->failed_in;
        past->tasks = event->tasks;
        past->endings.step = event->tasks.step;
    }
    return 0;
}

/* The history does not give a job's range, but its first event does. */
static int read_range(struct past *past, struct store *store, struct drover_error *err)
{
    struct drover_store_query query = { .log = DROVER_LOG_EVENTS, .job = past->id, .limit = 1 };
    if (store_read_entries(store, query, &event_schema, note_submission, past, err) < 0)
        return -1;
    if (!task_range_is_valid(&past->tasks))
        return NOT_FOUND(err, "the store has no trace of job %" PRId64, past->id);
    return 0;
}

static int note_ending(void *context, int64_t number, void *entry, struct drover_error *err)
{
    (void)err;
    struct past *past = context;
    const struct accounting *record = entry;
    past->position = number;
    if (!record->step && !record->interim && !record->import_time)
        task_map_put(&past->endings, record->tasks.first, record->tasks.last,
                     standing_from_result(&record->result));
    return 0;
}

int past_read(struct past *past, struct store *store, struct drover_error *err)
{
    if (!past->tasks.first && read_range(past, store, err) < 0)
        return -1;
    struct drover_store_query query = { .log = DROVER_LOG_HISTORY,
                                        .job = past->id,
                                        .after = past->position,
                                        .limit = RECORDS_IN_PAGE };
    int count = store_read_entries(store, query, &accounting_schema, note_ending, past, err);
    past->is_read = count >= 0 && count < RECORDS_IN_PAGE;
    return count;
}

void watched_complete(struct watched *watched, const struct past *past)
{
    if (watched->is_complete)
        return; /* another request was quicker */
    if (!watched->tasks.first)
        take_range(watched, past->array, past->tasks, past->is_repeat);
    ARRAY_EACH(span, &past->endings.spans)
        task_map_put(&watched->standings, span->first, span->last, span->flags);
    watched->is_complete = true;
}
