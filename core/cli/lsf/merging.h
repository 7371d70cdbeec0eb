/* The old cluster's jobs in the output of bjobs. */
#ifndef DROVER_CLI_LSF_MERGING_H
#define DROVER_CLI_LSF_MERGING_H

#include "cli/lsf/site.h"
#include "cli/lsf/table.h"

/*
 * Asks the old cluster, and adds its answer to what has been listed, under one heading. Returns the
 * exit status, which is no success if jobs may be missing.
 */
int merge_old_jobs(const struct lsf_site *site, char *const *words, struct table *table);

#endif
