#include "master/dependencies.h"

#include <sys/param.h>

void dependencies_keep_live(const struct state *state, const struct integers *ids,
                            struct integers *live)
{
    ARRAY_EACH(id, ids)
        if (state_find_job(state, *id))
            *ARRAY_PUSH(live) = *id;
}

void dependencies_link(struct state *state, struct job *job, const struct job_record *record)
{
    ARRAY_EACH(id, &record->predecessors) {
        struct job *predecessor = state_find_job(state, *id);
        if (!predecessor)
            continue;
        struct job_extras *theirs = job_make_extras(predecessor);
        *ARRAY_PUSH(&theirs->successors) = record->id;
        job_make_extras(job)->unfinished_predecessors++;
    }
    ARRAY_EACH(id, &record->array_predecessors) {
        struct job *predecessor = state_find_job(state, *id);
        if (!predecessor)
            continue;
        struct job_extras *theirs = job_make_extras(predecessor);
        struct job_extras *ours = job_make_extras(job);
        *ARRAY_PUSH(&theirs->array_successors) = record->id;
        *ARRAY_PUSH(&ours->array_predecessors) = *id;
    }
}

static void strike_out(struct integers *ids, int64_t unwanted)
{
    ARRAY_EACH(id, ids) {
        if (*id == unwanted) {
            ARRAY_REMOVE(ids, id);
            return;
        }
    }
}

void dependencies_unlink(struct state *state, struct job *job, const struct job_record *record)
{
    ARRAY_EACH(id, &record->predecessors) {
        struct job *predecessor = state_find_job(state, *id);
        if (predecessor)
            strike_out(&predecessor->extras->successors, record->id);
    }
    ARRAY_EACH(id, &record->array_predecessors) {
        struct job *predecessor = state_find_job(state, *id);
        if (predecessor)
            strike_out(&predecessor->extras->array_successors, record->id);
    }
    if (job->extras) {
        job->extras->unfinished_predecessors = 0;
        ARRAY_CLEAR(&job->extras->array_predecessors);
    }
}

/*
 * With a step, task N stands for the numbers from N to N + step - 1. A task waits for each task of
 * a predecessor with which it shares a number.
 */
static struct task_span overlapping(const struct job *job, const struct job *predecessor,
                                    int64_t first, int64_t last)
{
    return (struct task_span){ .first = first - job->waiting->step + 1,
                               .last = last + predecessor->waiting->step - 1 };
}

static void hold_within(struct job *job, struct task_span span, int64_t first, int64_t last)
{
    if (span.first <= last && span.last >= first)
        task_map_change(job_edit_waiting(job), MAX(span.first, first), MIN(span.last, last),
                        TASK_HOLD_ARRAY, 0);
}

void dependencies_hold_tasks(struct state *state, struct job *job, int64_t first, int64_t last)
{
    task_map_change(job_edit_waiting(job), first, last, 0, TASK_HOLD_ARRAY);
    ARRAY_EACH(id, &job_extras(job)->array_predecessors) {
        const struct job *predecessor = state_find_job(state, *id);
        if (!predecessor)
            continue;
        struct task_span reach = overlapping(predecessor, job, first, last);
        struct task_map near;
        task_map_select(predecessor->waiting,
                        &(struct task_range){ MAX(reach.first, 1), reach.last, 1 }, &near);
        ARRAY_EACH(span, &near.spans)
            hold_within(job, overlapping(job, predecessor, span->first, span->last), first, last);
        task_map_clear(&near);
        const struct run *run;
        TAILQ_FOREACH(run, &predecessor->runs, in_job)
            hold_within(job, overlapping(job, predecessor, run->record.task, run->record.task),
                        first, last);
    }
}

void dependencies_tasks_ended(struct state *state, const struct job *job,
                              const struct task_range *tasks)
{
    ARRAY_EACH(id, &job_extras(job)->array_successors) {
        struct job *successor = state_find_job(state, *id);
        if (!successor)
            continue;
        struct task_span affected = overlapping(successor, job, tasks->first, tasks->last);
        dependencies_hold_tasks(state, successor, affected.first, affected.last);
        state_touch_job(state, successor);
        state_refresh_job(state, successor);
    }
}

void dependencies_job_finished(struct state *state, const struct job *job)
{
    ARRAY_EACH(id, &job_extras(job)->successors) {
        struct job *successor = state_find_job(state, *id);
        if (!successor)
            continue;
        successor->extras->unfinished_predecessors--;
        state_refresh_job(state, successor);
    }
}
