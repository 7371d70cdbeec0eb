/*
 * Shepherds that have no run. One that has finished a run is used again if another comes soon.
 *
 * More short jobs at once than the processors can run only cost forks and files. So in each brief
 * period at most a few shepherds for each processor are forked, less those that came back in the
 * period before. None is forked while they keep coming back and the processors are all busy. Long
 * jobs bring none back, and so soon all have one.
 */
#ifndef DROVER_EXECD_POOL_H
#define DROVER_EXECD_POOL_H

#include "execd/execd.h"

/* A run's place in the queue for shepherds. */
struct pool_claim {
    int64_t uid;
    /* Gets the link to a shepherd, and hands it over or closes it; or else NULL and the reason. */
    void (*served)(struct pool_claim *claim, struct link *shepherd, const char *fault);
    STAILQ_ENTRY(pool_claim) in_queue;
};

void pool_start(struct execd *execd);
/* Sends the idle shepherds away, and forgets the claims. */
void pool_stop(struct execd *execd);
/* Serves the claim in its turn, perhaps before returning. */
void pool_claim(struct execd *execd, struct pool_claim *claim);
/* Whether so many runs wait for a shepherd that no free slot would be of use for a while. */
bool pool_is_backed_up(const struct execd *execd);
/* Takes over the link to a shepherd that has reported on a run of this user's. */
void pool_return(struct execd *execd, struct link *shepherd, int64_t uid);

#endif
