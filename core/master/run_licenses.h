/* The tickets that runs hold at the broker; see demands.h for how they get them. */
#ifndef DROVER_MASTER_RUN_LICENSES_H
#define DROVER_MASTER_RUN_LICENSES_H

#include "master/state.h"

/* Each tells the broker of a run, if that has a ticket. */
void run_licenses_begin(const struct run *run);
void run_licenses_end(const struct run *run);
/* Whether the run's exit status means that the licence server denied it a seat. */
bool run_licenses_were_denied(const struct run *run, const struct step_result *result);

/* Whether any run has a ticket. */
bool run_licenses_exist(const struct state *state);
/* Tells a new broker of all of those. */
void run_licenses_resume(const struct state *state);

#endif
