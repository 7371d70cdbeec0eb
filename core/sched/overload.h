/* Suspend thresholds: which tasks give way while a host's load is too high. */
#ifndef DROVER_SCHED_OVERLOAD_H
#define DROVER_SCHED_OVERLOAD_H

#include "sched/tenancy.h"

/*
 * If the instance's suspend_interval has passed, sets TASK_OVERLOADED in the `causes` of its newest
 * `nsuspend` running tasks while it is in state A, and otherwise clears it for its oldest.
 */
void overload_step(const struct ward *ward, struct instance *instance, int64_t now);

#endif
