/* Decides what the end of a run means for its task: done, waiting again, or in error. */
#ifndef DROVER_MASTER_ENDINGS_H
#define DROVER_MASTER_ENDINGS_H

#include "master/master.h"

/* Each frees the run. */

/* Takes the result that the host reported, and may amend it. */
void endings_conclude(struct master *master, struct run *run, struct run_result *result);
/* Ends a run for which there will be no result. */
void endings_fail(struct master *master, struct run *run, enum run_outcome outcome,
                  const char *reason);
/* Ends a run that is being deleted, without waiting for its host. */
void endings_abandon(struct master *master, struct run *run);

#endif
