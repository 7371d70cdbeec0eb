/* Whether one queue instance suits a request, in all but how much of its supplies is left. */
#ifndef DROVER_SCHED_SUITABILITY_H
#define DROVER_SCHED_SUITABILITY_H

#include "sched/match.h"

/* As match_run, for a job in this parallel environment, or a serial one if `pe` is NULL. */
int suitability_check(const struct match *match, const struct instance *instance,
                      const struct pe *pe);

/* The enum view in which a request for a resource is held against load and fixed values. */
int suitability_view(const struct match *match, const struct instance *instance,
                     const struct resource *resource);

/* How many of the soft requests the instance does not meet. */
int64_t suitability_soft_misses(const struct need *need, const struct instance *instance);

/* Whether an instance has what a filter names, whatever its state. */
bool suitability_selects(const struct need *filter, const struct instance *instance);

/* Fills in the value there of each key by which a need orders places; the worst for a missing one.
 */
void suitability_order(const struct need *need, const struct instance *instance,
                       double values[REQUEST_MAX_ORDER]);

#endif
