/*
 * A session's jobs: which tasks have not ended, and how those ended that nobody has reaped. It is
 * worked out from events alone, and has no lock. A job that is reaped whole is forgotten.
 */
#ifndef DROVER_DRMAA_ROSTER_H
#define DROVER_DRMAA_ROSTER_H

#include <sys/queue.h>

#include "base/map.h"
#include "drmaa/job_id.h"
#include "model/event.h"

/* How a task ended. It owns nothing: the result has no reason. */
struct ending {
    struct job_id id; /* as the caller knows it: with task 0 unless it is of an array */
    int64_t priority;
    int64_t submit_time;
    struct step_result result;
};

struct roster {
    struct map jobs;
    struct map by_task;          /* the slips of single tasks */
    TAILQ_HEAD(, slip) unreaped; /* in the order of ending */
    int64_t last_announced;      /* the newest job that an event has told of */
};

void roster_init(struct roster *roster);
void roster_clear(struct roster *roster);

/* Adds a job from its receipt, which may come before or after any of its events. */
void roster_expect(struct roster *roster, int64_t job, bool is_array, struct task_range tasks);
/* Takes the session's next event. Returns whether it ended any task. */
bool roster_apply(struct roster *roster, const struct event *event);

/* Whether any task that the id stands for is unfinished or unreaped. */
bool roster_knows(const struct roster *roster, struct job_id id);
/* The rest take the id of a job or task, unless they say otherwise. */
bool roster_is_unfinished(const struct roster *roster, struct job_id id);
/* Whether any unreaped task that it stands for never ran, or was lost. */
bool roster_has_failed(const struct roster *roster, struct job_id id);
/* Reaps the first task to have ended of those that it stands for, which may be any. */
bool roster_reap(struct roster *roster, struct job_id id, struct ending *ending);
/* Reaps all of them that have ended. */
void roster_discard(struct roster *roster, struct job_id id);
/* The jobs that it knows, in order. The caller clears the result. */
struct integers roster_jobs(const struct roster *roster);

#endif
