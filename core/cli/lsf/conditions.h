/* The condition of bsub -w, which names jobs and elements as bsub does. */
#ifndef DROVER_CLI_LSF_CONDITIONS_H
#define DROVER_CLI_LSF_CONDITIONS_H

#include "cli/lsf/site.h"

/*
 * The condition as -depend takes it: with valid names, and task numbers for the indexes of an array
 * that has a list of them. The caller frees it. NULL on failure.
 */
char *lsf_translate_condition(const struct lsf_site *site, const char *text,
                              struct drover_error *err);

#endif
