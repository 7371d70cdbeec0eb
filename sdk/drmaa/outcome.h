/* A task's ending, in the forms that drmaa_wait gives. */
#ifndef DROVER_DRMAA_OUTCOME_H
#define DROVER_DRMAA_OUTCOME_H

#include "drmaa/roster.h"

/* What drmaa_wifexited and its kin read. */
int outcome_status(const struct ending *ending);
/* Grid Engine's list of NAME=NUMBER. The caller releases it. */
drmaa_attr_values_t *outcome_usage(const struct ending *ending) NEVER_NULL;

#endif
