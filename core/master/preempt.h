/* Carrying out what sched/preemption.h decides: suspending, resuming and requeuing runs. */
#ifndef DROVER_MASTER_PREEMPT_H
#define DROVER_MASTER_PREEMPT_H

#include "master/session.h"

/* Applies what follows from the latest changes, and orders it ahead of all that is sent later. */
void preempt_settle(struct master *master);

/* The same, with the calendars brought up to date first. Returns when that is next due. */
int64_t preempt_follow_calendars(struct master *master, int64_t now);

/* Adds its queue's grace signal and time to the order for a run that is being evicted. */
void preempt_add_grace(const struct state *state, const struct run *run, struct order *order);

#endif
