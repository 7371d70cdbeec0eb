/* Applying the options of bsub or bmod to a job. */
#ifndef DROVER_CLI_LSF_DRAFT_H
#define DROVER_CLI_LSF_DRAFT_H

#include "cli/lsf/options.h"

/* A new job that then has no queue gets the default one. The error names the option at fault. */
int draft_apply(struct draft *draft, const struct choices *choices, struct drover_error *err);

#endif
