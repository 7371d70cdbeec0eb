/* Decides what the end of a run means for its task: done, waiting again, or in error. */
#ifndef DROVER_MASTER_ENDINGS_H
#define DROVER_MASTER_ENDINGS_H

#include "master/master.h"

/* The first two end one part, unless it has ended already. With its last part the run is freed. */

/* Takes over the result that the part's host has reported. */
void endings_take(struct master *master, struct run *run, struct part *part,
                  struct run_result *result);
/* For a part that will have no result. */
void endings_fail(struct master *master, struct run *run, struct part *part,
                  enum run_outcome outcome, const char *reason);
/* Ends and frees a run that is being deleted, without waiting for its hosts. */
void endings_abandon(struct master *master, struct run *run);

/* Ends a run whose parts have all ended, as their results say. */
void endings_conclude(struct master *master, struct run *run);
/* The same for one on a single host, whose task is to wait again. */
void endings_send_back(struct master *master, struct run *run, const char *reason);

#endif
