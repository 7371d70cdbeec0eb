/*
 * Brings a run's processes into the state that was ordered. The job itself is suspended and resumed
 * by the queue's methods, one at a time; every other stage is simply stopped and continued.
 */
#ifndef DROVER_SHEPHERD_SUSPENSION_H
#define DROVER_SHEPHERD_SUSPENSION_H

#include "shepherd/shepherd.h"

/* Notes what is wanted, and gives the warning of -notify. */
void suspension_order(struct shepherd *shepherd, bool suspended);
/* Does whatever is due. */
void suspension_check(struct shepherd *shepherd, int64_t now);
/* Lets a run that is being killed go on, so that it can hear of that. */
void suspension_lift(struct shepherd *shepherd, enum kill_manner manner);
/* Forgets what was done to a stage that has ended. The next is suspended anew, if need be. */
void suspension_end_stage(struct shepherd *shepherd);

#endif
