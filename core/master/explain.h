/* Why a job waits, in words. */
#ifndef DROVER_MASTER_EXPLAIN_H
#define DROVER_MASTER_EXPLAIN_H

#include "master/state.h"

/* Appends a line for each reason. With `estimates`, the last says when it is expected to start. */
void explain_wait(struct state *state, const struct job *job, const struct job_record *record,
                  bool estimates, struct texts *reasons);

#endif
