/* A job's condition, tied to the jobs that it watches. This judges, but changes no job. */
#ifndef DROVER_MASTER_DEPENDENT_H
#define DROVER_MASTER_DEPENDENT_H

#include "master/watched.h"
#include "model/condition.h"

/* One test's view of one job. */
struct watch {
    struct watched *watched;
    struct dependent *dependent;
    size_t test;
    LIST_ENTRY(watch) in_watched;
};

/* What one test looks at. */
struct probe {
    ARRAY_OF(struct watch) watches;
    struct tally tally; /* of a paired test: for the task that was judged last */
};

struct dependent {
    int64_t id;
    struct task_range tasks;
    struct condition condition;
    struct probe *probes; /* one for each test */
    bool is_paired;
    struct task_span stale; /* its tasks whose truth may have changed; zeroed if there are none */
};

/*
 * NULL if the job has no condition, or a damaged one. Otherwise every job in the record's
 * `depend_jobs` has a complete entry.
 */
struct dependent *dependent_create(struct state *state, const struct job_record *record);
/* Accepts NULL. */
void dependent_destroy(struct dependent *dependent);

/* The tasks of a watch's job that its test looks at, on behalf of one task of the dependent. */
struct task_range watch_tasks(const struct watch *watch, int64_t task);
/*
 * The condition's truth for a task. `*last` is lowered, if need be, to the last task for which it
 * is sure to be the same.
 */
struct truth dependent_judge(struct dependent *dependent, int64_t task, int64_t *last);

/* Gives a stretch of a job's tasks a new standing, and marks what that makes stale. */
void dependents_see(struct watched *watched, const struct task_range *tasks, int64_t standing);

#endif
