/* A step's environment. Nothing of the daemons' own gets into it. */
#ifndef DROVER_SHEPHERD_VARIABLES_H
#define DROVER_SHEPHERD_VARIABLES_H

#include "shepherd/shepherd.h"

/* What the user passed, under what Grid Engine promises. `attachment` is NULL for a batch job. */
struct texts variables_for_step(const struct shepherd *shepherd,
                                const struct attachment *attachment);
/* For a method that runs as `user`: only what the scheduler says about the job. */
struct texts variables_for_other_user(const struct shepherd *shepherd, const struct login *user);
/* Adapts either of those to a process that runs in the job's container. */
void variables_confine(const struct shepherd *shepherd, struct texts *environment);

#endif
