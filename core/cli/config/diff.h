/* What changes between two complete configurations. */
#ifndef DROVER_CLI_CONFIG_DIFF_H
#define DROVER_CLI_CONFIG_DIFF_H

#include <jansson.h>

#include "model/config.h"

/* Prints each object that differs, with its old settings after "-" and its new ones after "+". */
void config_diff_print(const struct config *before, const struct config *after);
/* The same as a new JSON array. */
json_t *config_diff_json(const struct config *before, const struct config *after);
/* Counts of objects, such as "2 added, 1 changed"; or "no change". The caller frees it. */
char *config_diff_summary(const struct config *before, const struct config *after) NEVER_NULL;

#endif
