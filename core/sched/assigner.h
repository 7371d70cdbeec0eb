/*
 * The matcher's part for what is given out piece by piece: cores, NUMA memory and the ids of
 * RSMAPs. The int results are as match_run's.
 */
#ifndef DROVER_SCHED_ASSIGNER_H
#define DROVER_SCHED_ASSIGNER_H

#include "sched/lot.h"
#include "sched/match.h"

/* Whether a stay in the instance's host can have its lot. */
int assigner_check(const struct match *match, const struct instance *instance,
                   const struct stay *stay);

/* Cuts `*more` down to the slots that can be added to those of a stay, which may have none. */
int assigner_limit(const struct match *match, const struct instance *instance, struct stay stay,
                   int64_t *more);

/* Adds the assignments to the allocation that a match has found, or else clears that. */
int assigner_complete(const struct match *match);

#endif
