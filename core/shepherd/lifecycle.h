/* What a shepherd does before its job's first process and after its last. */
#ifndef DROVER_SHEPHERD_LIFECYCLE_H
#define DROVER_SHEPHERD_LIFECYCLE_H

#include "shepherd/shepherd.h"

/* Prepares the run, and marks it in the spool. A failure is the host's fault. */
int lifecycle_begin(struct shepherd *shepherd, struct drover_error *err);
/* Cleans up after lifecycle_begin has failed, and reports that. */
void lifecycle_abort(struct shepherd *shepherd, const struct drover_error *cause);
/* Tells a killed job why, cleans up, and reports the result. No process is left. */
void lifecycle_conclude(struct shepherd *shepherd);

/* Tells the job's standard error why it was killed, if it was. Only the first call counts. */
void lifecycle_write_notice(struct shepherd *shepherd);

#endif
