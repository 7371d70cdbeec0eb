/*
 * Waiting for a quota. Users share shapes but not quotas, so a job that a quota keeps out parks
 * only its bucket. That sleeps until one of the counters in its way falls.
 */
#ifndef DROVER_SCHED_QUOTA_WAIT_H
#define DROVER_SCHED_QUOTA_WAIT_H

#include "sched/backlog.h"

/* What a miss means, in a cluster with quotas. */
struct verdict {
    int wait;     /* enum wait_reason */
    bool is_own;  /* it says nothing about other buckets of the shape */
    bool is_busy; /* the job waits for room, and so may have some kept for it */
    struct quota_marks marks;
};

/* Judges a job whose match has just given `missed`. The caller clears the marks. */
struct verdict quota_wait_judge(struct backlog *backlog, const struct drover_job *job, int64_t now,
                                int missed);

/* Sets a bucket aside after a verdict of its own, and takes over the marks. */
void quota_wait_park(struct backlog *backlog, struct bucket *bucket, struct verdict *verdict);
/* Brings a bucket back, if it is parked. */
void quota_wait_end(struct bucket *bucket);
/* Brings back those that wait for one of these enum wait_reason, or whose counters have fallen. */
void quota_wait_wake(struct backlog *backlog, int wait);

#endif
