/* Slot-wise subordination: which tasks give way so that no more than N slots run on a host. */
#ifndef DROVER_SCHED_SLOTWISE_H
#define DROVER_SCHED_SLOTWISE_H

#include "sched/tenancy.h"

/*
 * Sets or clears TASK_DISPLACED in the `causes` of the tenants on these hosts. The other hosts
 * of a parallel job that gives way or resumes may be added to the list.
 */
void slotwise_settle(struct wards *wards);

#endif
