/* Whether a queue's calendar, superiors and suspend thresholds let a job start in it. */
#ifndef DROVER_SCHED_OPENING_H
#define DROVER_SCHED_OPENING_H

#include "sched/match.h"

/* Returns 0 if they do, and otherwise the enum wait_reason that stand in its way. */
int opening_check(const struct match *match, const struct instance *instance);

#endif
