/* Runs a workload through the scheduler and its policy plugins, on a virtual clock. */
#ifndef DROVER_SIMULATOR_REPLAY_H
#define DROVER_SIMULATOR_REPLAY_H

#include "simulator/site.h"
#include "simulator/workload.h"

enum {
    FINDINGS_MAX_REFUSALS = 20
};

/* Why some jobs never started. */
struct refusal {
    char *reason;
    int64_t jobs;
    int64_t first_job;
};

/* What a replay finds besides the start times. It starts zeroed. */
struct findings {
    int64_t slots; /* that can be in use at once */
    ARRAY_OF(struct refusal) refusals;
    struct texts assumptions; /* made for want of sensors */
};

/*
 * Fills in each job's start time, on a site whose hosts are all up and idle. The jobs are in order
 * of submission. The caller clears the findings.
 */
int replay(const struct site *site, struct workload *workload, struct findings *findings,
           struct drover_error *err);
void findings_clear(struct findings *findings);

#endif
