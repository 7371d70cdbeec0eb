/* When a waiting job will start, if every job runs for as long as it asked and no other comes. */
#ifndef DROVER_SCHED_FORECAST_H
#define DROVER_SCHED_FORECAST_H

#include "sched/backlog.h"

enum forecast_outcome {
    FORECAST_KNOWN,
    FORECAST_NEVER,     /* something else than other jobs is in its way */
    FORECAST_UNLIMITED, /* it waits for jobs that have no limit on their run time */
    FORECAST_TOO_FAR,   /* too many tasks are ahead of it */
};

struct forecast {
    enum forecast_outcome outcome;
    int64_t start;
    int64_t tasks_ahead; /* that were planned before it */
};

/* How many of a job's tasks are ready to start. */
typedef int64_t ready_count(const struct drover_job *job);

/* Plans the jobs that rank higher than a ready one, each at its earliest, and then that one. */
struct forecast forecast_start(struct backlog *backlog, const struct drover_job *job, int64_t now,
                               ready_count *count);

#endif
