/* Takes a job's slots from its shortlist, by the allocation rule. */
#ifndef DROVER_SCHED_TAKING_H
#define DROVER_SCHED_TAKING_H

#include "sched/attempt.h"

/* Clears what is pending. Every attempt ends with this. */
void taking_forget(const struct attempt *attempt);

/*
 * Takes as many slots as the job wants and can have. What they draw stays pending on the supplies.
 */
void taking_run(struct attempt *attempt);

#endif
