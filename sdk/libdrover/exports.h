/* What a job gets of the environment that it is submitted from. */
#ifndef DROVER_LIBDROVER_EXPORTS_H
#define DROVER_LIBDROVER_EXPORTS_H

#include "libdrover/options.h"

/* Sets what -V and -v ask for in an environment. */
void exports_apply(const struct job_options *options, struct texts *environment);
/* Gives a new submission its environment: that, and the SGE_O_ variables. */
void exports_pack(struct job_options *options);

#endif
