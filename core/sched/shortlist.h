/* The queue instances that would take some of a job, best first. */
#ifndef DROVER_SCHED_SHORTLIST_H
#define DROVER_SCHED_SHORTLIST_H

#include "sched/attempt.h"

/*
 * Makes a candidate of each instance that suits the job and has room for its least portion, best
 * first. A job on one host gets only the best.
 */
void shortlist_gather(struct attempt *attempt);

/*
 * Moves to the front the best candidate that can run the script, which must also have what is
 * consumed once for the whole job. Returns whether there is one.
 */
bool shortlist_choose_first(struct attempt *attempt);

#endif
