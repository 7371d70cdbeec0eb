#include "master/conditions.h"

#include <inttypes.h>

#include "master/condition_report.h"

static void announce_unmeetable(struct state *state, struct job *job,
                                const struct task_range *tasks)
{
    char *reason = condition_report_cause(job->extras->dependent, tasks->first);
    state_apply(state,
                &(struct change){
                    .type = EVENT_UNMEETABLE, .reason = reason, .job = job, .tasks = *tasks });
    free(reason);
}

/* The span is a copy, since this changes the job's own. */
static void settle_span(struct state *state, struct job *job, const struct task_span *span)
{
    struct task_range tasks = task_map_range(job->waiting, span);
    for (; tasks.first <= span->last; tasks.first = tasks.last + tasks.step) {
        tasks.last = span->last;
        struct truth truth = dependent_judge(job->extras->dependent, tasks.first, &tasks.last);
        int64_t hold = truth.holds ? 0 : TASK_HOLD_CONDITION;
        if (hold != (span->flags & TASK_HOLD_CONDITION)) {
            task_map_change(job_edit_waiting(job), tasks.first, tasks.last, hold,
                            TASK_HOLD_CONDITION);
            state_touch_job(state, job);
        }
        if (truth_is_never(truth) && !(span->flags & TASK_UNMEETABLE))
            announce_unmeetable(state, job, &tasks);
    }
}

/* Judges a dependent's waiting tasks between two numbers. */
static void settle(struct state *state, struct job *job, int64_t first, int64_t last)
{
    struct task_map waiting;
    task_map_select(job->waiting, &(struct task_range){ first, last, 1 }, &waiting);
    ARRAY_EACH(span, &waiting.spans)
        settle_span(state, job, span);
    task_map_clear(&waiting);
    state_refresh_job(state, job);
}

static void update_standings(struct watched *watched, const struct change *change,
                             const struct task_range *tasks)
{
    static const struct step_result deleted = { .exit_status = EXIT_FAILURE,
                                                .failed = FAILURE_BEFORE_JOB };
    if (change->type == EVENT_ENDED) {
        dependents_see(watched, tasks, standing_from_result(&change->result->main));
    } else if (change->type == EVENT_DELETED) {
        dependents_see(watched, tasks, standing_from_result(&deleted));
    } else if (change->run) {
        dependents_see(watched, tasks,
                       standing_from_flags(change->run->record.flags | TASK_RUNNING));
    } else {
        const struct task_map *waiting = change->job->waiting;
        TASK_MAP_EACH(span, waiting, tasks->first, tasks->last) {
            struct task_range alike = task_map_range(waiting, span);
            alike = task_range_intersect(&alike, tasks);
            if (alike.first)
                dependents_see(watched, &alike, standing_from_flags(span->flags));
        }
    }
}

/* No dependent is judged before all of its tests have seen the change. */
static void tell_watchers(struct state *state, const struct change *change,
                          const struct task_range *tasks)
{
    struct watched *watched = map_get_id(&state->watched, change->job->sched.id);
    if (!watched || !tasks->first)
        return;
    update_standings(watched, change, tasks);
    struct watch *watch;
    LIST_FOREACH(watch, &watched->watches, in_watched) {
        struct task_span stale = watch->dependent->stale;
        watch->dependent->stale = (struct task_span){ 0 };
        if (stale.first)
            settle(state, state_find_job(state, watch->dependent->id), stale.first, stale.last);
    }
}

static void drop_condition(struct job *job)
{
    dependent_destroy(job->extras->dependent);
    job->extras->dependent = NULL;
    task_map_change(job_edit_waiting(job), 1, TASK_MAX, 0, TASK_HOLD_CONDITION | TASK_UNMEETABLE);
}

static void adopt_condition(struct state *state, struct job *job, const struct job_record *record)
{
    const struct dependent *old = job_extras(job)->dependent;
    if (text_equal(record->spec.depend, old ? old->condition.expression.text : NULL))
        return;
    if (old)
        drop_condition(job);
    struct job_extras *extras = job_make_extras(job);
    extras->dependent = dependent_create(state, record);
    if (extras->dependent)
        settle(state, job, 1, TASK_MAX);
}

void conditions_follow(struct state *state, const struct change *change,
                       const struct task_range *tasks)
{
    struct job *job = change->job;
    enum event_type type = change->type;
    if (type == EVENT_SUBMITTED || type == EVENT_ALTERED)
        adopt_condition(state, job, change->record);
    else if (type != EVENT_UNMEETABLE)
        tell_watchers(state, change, tasks);
    if (!job_extras(job)->dependent)
        return;
    if (type == EVENT_FINISHED)
        drop_condition(job);
    else if (type == EVENT_REQUEUED || type == EVENT_ERRED)
        settle(state, job, tasks->first, tasks->last);
}

void conditions_list_watchers(const struct state *state, int64_t id, struct integers *watchers)
{
    const struct watched *watched = map_get_id(&state->watched, id);
    if (!watched)
        return;
    const struct watch *watch;
    LIST_FOREACH(watch, &watched->watches, in_watched)
        *ARRAY_PUSH(watchers) = watch->dependent->id;
}

static int read_whole_past(struct watched *watched, struct store *store, struct drover_error *err)
{
    if (watched->is_complete)
        return 0;
    struct past past = watched_past(watched);
    int count = 0;
    while (count >= 0 && !past.is_read)
        count = past_read(&past, store, err);
    if (past.is_read)
        watched_complete(watched, &past);
    task_map_clear(&past.endings);
    return past.is_read ? 0 : -1;
}

/* The job's holds were stored with its tasks, so nothing has to be judged. */
static int restore_condition(struct state *state, struct job *job, const struct job_record *record,
                             struct store *store, struct drover_error *err)
{
    ARRAY_OF(struct watched *) held = { 0 };
    ARRAY_EACH(jobs, &record->depend_jobs)
        ARRAY_EACH(id, &jobs->ids)
            *ARRAY_PUSH(&held) = watched_hold(state, *id);
    int status = 0;
    for (size_t i = 0; status == 0 && i < held.count; i++)
        status = read_whole_past(held.items[i], store, err);
    if (status == 0)
        job->extras->dependent = dependent_create(state, record);
    ARRAY_EACH(watched, &held)
        watched_release(*watched);
    ARRAY_CLEAR(&held);
    return status < 0 ? FAIL_IN(err, "the condition of job %" PRId64, record->id) : 0;
}

int conditions_restore(struct state *state, struct store *store, struct drover_error *err)
{
    int status = 0;
    for (struct job *job = job_table_after(&state->jobs, 0); job && status == 0;
         job = job_table_after(&state->jobs, job->sched.id)) {
        if (!job->extras)
            continue;
        struct job_record record;
        job_read_record(job, &record);
        status = restore_condition(state, job, &record, store, err);
        record_clear(&job_record_schema, &record);
    }
    return status;
}
