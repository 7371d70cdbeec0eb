/* What a container has used, and whether it has run out of memory. */
#ifndef DROVER_CGROUP_METER_H
#define DROVER_CGROUP_METER_H

#include "container.h"

/* Zeroes what a group that serves again has counted, and sets the memory alarm. */
void meter_begin(struct container *container);

/* These are the executor's operations of the same names. */
void meter_usage(void *self, struct drover_usage *usage);
void meter_totals(void *self, struct drover_totals *totals);
enum drover_memory_kill meter_memory_kill(void *self);
int meter_memory_alarm(void *self);

#endif
