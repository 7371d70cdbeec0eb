/* Ending a running job: the warning of -notify, each step of terminate_method, and SIGKILL. */
#ifndef DROVER_SHEPHERD_TERMINATION_H
#define DROVER_SHEPHERD_TERMINATION_H

#include "shepherd/shepherd.h"

/* Begins it, or hurries it if `manner` is harsher than what is under way. */
void termination_begin(struct shepherd *shepherd, enum kill_manner manner);
/* Takes the next step, if that is due. */
void termination_check(struct shepherd *shepherd, int64_t now);
/* Whether processes that have outlived the job's script may still use up a step's pause. */
bool termination_grants_time(const struct shepherd *shepherd);
/* Call it when the job has stopped running, for whatever reason. */
void termination_end(struct shepherd *shepherd);

#endif
