/* The section rusage[] of LSF's resource requirements. */
#ifndef DROVER_CLI_LSF_RUSAGE_H
#define DROVER_CLI_LSF_RUSAGE_H

#include "cli/lsf/requirements.h"

/* Adds the amounts and licences that the text inside the brackets asks for. */
int rusage_add(struct requirements *requirements, const struct lsf_site *site, const char *text,
               struct drover_error *err);

#endif
