/* Reading the live jobs back from the store, which is nearly all the time that a start takes. */
#ifndef DROVER_MASTER_RECALL_H
#define DROVER_MASTER_RECALL_H

#include "master/state.h"

/* Adds them, with their tasks and tokens, to a state that has its cluster and no job yet. */
int recall_jobs(struct state *state, struct store *store, struct drover_error *err);

#endif
