/* The master's part in checkpoints: it tells a shepherd the plan, and remembers that there is one.
 */
#ifndef DROVER_MASTER_CHECKPOINTS_H
#define DROVER_MASTER_CHECKPOINTS_H

#include "master/state.h"
#include "wire/host_messages.h"

/* Fills in the plan of a START that has its job already. */
void checkpoints_add_plan(struct start *start, const struct run *run,
                          const struct instance *instance);
/* Notes that the run's task has a checkpoint. A repeat changes nothing. */
void checkpoints_note_taken(struct state *state, struct run *run);

#endif
