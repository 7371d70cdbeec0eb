#include "drmaa/roster.h"

/* An unreaped ending: one task's, or the one that all deleted tasks of a job share. */
struct slip {
    struct job_id key; /* with the task's true number; 0 if it is shared */
    struct ending ending;
    TAILQ_ENTRY(slip) in_roster;
    TAILQ_ENTRY(slip) in_job;
};

struct member {
    int64_t job;
    bool is_array;
    struct task_map unfinished;
    struct task_map deleted;   /* and unreaped: millions of them go at once */
    struct slip *deleted_slip; /* while there are any */
    TAILQ_HEAD(, slip) slips;
};

void roster_init(struct roster *roster)
{
    *roster = (struct roster){ 0 };
    TAILQ_INIT(&roster->unreaped);
}

static void free_member(struct member *member)
{
    task_map_clear(&member->unfinished);
    task_map_clear(&member->deleted);
    free(member);
}

void roster_clear(struct roster *roster)
{
    for (struct slip *slip = TAILQ_FIRST(&roster->unreaped), *next; slip; slip = next) {
        next = TAILQ_NEXT(slip, in_roster);
        free(slip);
    }
    size_t position = 0;
    for (struct member *member; (member = map_next(&roster->jobs, &position));)
        free_member(member);
    map_clear(&roster->jobs);
    map_clear(&roster->by_task);
    roster_init(roster);
}

void roster_expect(struct roster *roster, int64_t job, bool is_array, struct task_range tasks)
{
    /* Ids rise, so an announced job that is not here has been reaped. */
    if (job <= roster->last_announced || map_get_id(&roster->jobs, job))
        return;
    struct member *member = xalloc(sizeof *member);
    member->job = job;
    member->is_array = is_array;
    member->unfinished = task_map_create(&tasks, 0);
    member->deleted.step = tasks.step;
    TAILQ_INIT(&member->slips);
    map_put_id(&roster->jobs, &member->job, member);
}

static struct slip *add_slip(struct roster *roster, struct member *member, int64_t task,
                             const struct event *event)
{
    struct slip *slip = xalloc(sizeof *slip);
    slip->key = (struct job_id){ member->job, task };
    slip->ending = (struct ending){ .priority = event->priority,
                                    .submit_time = event->submit_time,
                                    .result = event->result };
    slip->ending.result.reason = NULL;
    slip->ending.result.host = NULL;
    TAILQ_INSERT_TAIL(&roster->unreaped, slip, in_roster);
    TAILQ_INSERT_TAIL(&member->slips, slip, in_job);
    if (task)
        map_put(&roster->by_task, &slip->key, sizeof slip->key, slip);
    return slip;
}

static void note_deletion(struct roster *roster, struct member *member, const struct event *event)
{
    task_map_put(&member->deleted, event->tasks.first, event->tasks.last, 0);
    if (member->deleted_slip)
        return;
    member->deleted_slip = add_slip(roster, member, 0, event);
    member->deleted_slip->ending.result = (struct step_result){ .end_time = event->time,
                                                                .exit_status = EXIT_FAILURE,
                                                                .failed = FAILURE_BEFORE_JOB };
}

bool roster_apply(struct roster *roster, const struct event *event)
{
    if (event->type == EVENT_SUBMITTED) {
        roster_expect(roster, event->job, event->array, event->tasks);
        roster->last_announced = event->job;
    }
    struct member *member = map_get_id(&roster->jobs, event->job);
    if (!member || (event->type != EVENT_ENDED && event->type != EVENT_DELETED))
        return false;
    task_map_remove(&member->unfinished, event->tasks.first, event->tasks.last);
    if (event->type == EVENT_DELETED)
        note_deletion(roster, member, event);
    else
        add_slip(roster, member, event->tasks.first, event);
    return true;
}

static struct slip *find_slip(const struct roster *roster, struct job_id id)
{
    if (!id.job)
        return TAILQ_FIRST(&roster->unreaped);
    const struct member *member = map_get_id(&roster->jobs, id.job);
    if (!member)
        return NULL;
    if (!id.task)
        return TAILQ_FIRST(&member->slips);
    if (task_map_get(&member->deleted, id.task) >= 0)
        return member->deleted_slip;
    return map_get(&roster->by_task, &id, sizeof id);
}

bool roster_is_unfinished(const struct roster *roster, struct job_id id)
{
    const struct member *member = map_get_id(&roster->jobs, id.job);
    if (!member)
        return false;
    return id.task ? task_map_get(&member->unfinished, id.task) >= 0
                   : member->unfinished.spans.count > 0;
}

bool roster_knows(const struct roster *roster, struct job_id id)
{
    if (!id.job)
        return roster->jobs.count > 0;
    return roster_is_unfinished(roster, id) || find_slip(roster, id);
}

bool roster_has_failed(const struct roster *roster, struct job_id id)
{
    for (const struct slip *slip = find_slip(roster, id); slip;
         slip = id.task ? NULL : TAILQ_NEXT(slip, in_job))
        if (!slip->ending.result.start_time || slip->ending.result.failed == FAILURE_LOST)
            return true;
    return false;
}

static void remove_slip(struct roster *roster, struct member *member, struct slip *slip)
{
    TAILQ_REMOVE(&roster->unreaped, slip, in_roster);
    TAILQ_REMOVE(&member->slips, slip, in_job);
    map_remove(&roster->by_task, &slip->key, sizeof slip->key);
    if (slip == member->deleted_slip)
        member->deleted_slip = NULL;
    free(slip);
    if (TAILQ_EMPTY(&member->slips) && member->unfinished.spans.count == 0) {
        map_remove_id(&roster->jobs, member->job);
        free_member(member);
    }
}

bool roster_reap(struct roster *roster, struct job_id id, struct ending *ending)
{
    struct slip *slip = find_slip(roster, id);
    if (!slip)
        return false;
    struct member *member = map_get_id(&roster->jobs, slip->key.job);
    int64_t task = slip->key.task;
    bool is_shared = task == 0;
    if (is_shared) {
        task = id.task ? id.task : member->deleted.spans.items[0].first;
        task_map_remove(&member->deleted, task, task);
    }
    *ending = slip->ending;
    ending->id = (struct job_id){ member->job, member->is_array ? task : 0 };
    if (!is_shared || member->deleted.spans.count == 0)
        remove_slip(roster, member, slip);
    return true;
}

void roster_discard(struct roster *roster, struct job_id id)
{
    struct member *member = map_get_id(&roster->jobs, id.job);
    if (member && member->deleted_slip && !id.task) {
        task_map_remove(&member->deleted, 1, TASK_MAX);
        remove_slip(roster, member, member->deleted_slip);
    }
    struct ending ending;
    while (roster_reap(roster, id, &ending))
        continue;
}

struct integers roster_jobs(const struct roster *roster)
{
    struct integers jobs = { 0 };
    size_t position = 0;
    for (const struct member *member; (member = map_next(&roster->jobs, &position));)
        *ARRAY_PUSH(&jobs) = member->job;
    integers_sort_unique(&jobs);
    return jobs;
}
