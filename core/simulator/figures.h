/* The measures of a replayed workload. Durations are in seconds, and of the jobs that ran. */
#ifndef DROVER_SIMULATOR_FIGURES_H
#define DROVER_SIMULATOR_FIGURES_H

#include "simulator/workload.h"

/* Of some jobs. */
struct measures {
    const char *user; /* borrowed from the workload; NULL for everybody */
    int64_t jobs;
    double slot_seconds;
    double share; /* of everybody's slot_seconds */
    double mean_wait;
    double max_wait;
    double mean_response;
    double max_response;
    double mean_slowdown; /* bounded */
};

struct figures {
    struct measures all;
    ARRAY_OF(struct measures) users; /* the largest share first */
    int64_t never_started;
    double median_wait;
    double p95_wait;
    int64_t begin; /* the first submission and the last end, as moments */
    int64_t end;
    double span;
    double utilisation; /* from 0 to 1 */
};

/* The caller clears the result. Whatever has no jobs to go by is 0. */
struct figures figures_measure(const struct workload *workload, int64_t slots);
void figures_clear(struct figures *figures);

#endif
