/* Writes accounting records. They share a commit with the event that ends their tasks. */
#ifndef DROVER_MASTER_HISTORY_H
#define DROVER_MASTER_HISTORY_H

#include "master/state.h"

/* A record for each step of a run that has ended. With `interim`, its task will wait again. */
void history_add_run(struct state *state, const struct run *run, const struct run_result *result,
                     bool interim);
/* One record for the waiting tasks that an event deletes. */
void history_add_deleted(struct state *state, const struct job *job, const struct event *event);

#endif
