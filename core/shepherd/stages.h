/*
 * The one sequence that every run goes through (enum stage). A stage runs its process, if it has
 * one; then kills what must not outlive it; then hands on any output that was kept for the job.
 */
#ifndef DROVER_SHEPHERD_STAGES_H
#define DROVER_SHEPHERD_STAGES_H

#include "shepherd/shepherd.h"

/* Goes as far as it can without waiting. Returns false once the last stage is over. */
bool stages_advance(struct shepherd *shepherd);
/* Cuts the present stage's method short, for a run that is being killed. */
void stages_interrupt(struct shepherd *shepherd);
/* Kills a method whose time is up. */
void stages_check(struct shepherd *shepherd, int64_t now);
/* Whether what runs now is the user's, and so is held to the job's limits. */
bool stages_run_for_user(const struct shepherd *shepherd);

#endif
