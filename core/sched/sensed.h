/* What sensors report of consumables, held against all that a job would draw. */
#ifndef DROVER_SCHED_SENSED_H
#define DROVER_SCHED_SENSED_H

#include "sched/match.h"

/* What a job has taken before the portion at hand. */
struct footing {
    int64_t slots;
    int64_t slots_on_host;
    int64_t hosts;
};

/* Whether a sensor reports, for the host or the cluster, anything that the job consumes. */
bool sensed_applies(const struct need *need, const struct host *host);

/* Cuts the portion's slots down to what the reports allow. Returns why it had to, or 0. */
int sensed_limit(const struct match *match, const struct instance *instance,
                 const struct footing *footing, struct portion *portion);

#endif
