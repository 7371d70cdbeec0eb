/*
 * Settings that are right in form, but name a plugin, program or parameter that cannot be found.
 * They earn a warning and no refusal, since the thing may come later or be only on other hosts.
 */
#ifndef DROVER_CLI_CONFIG_DOUBTS_H
#define DROVER_CLI_CONFIG_DOUBTS_H

#include "model/config.h"

/* Appends "PLACE: warning: ..." for each doubt about a valid value. */
void config_doubt_value(const struct attribute *attribute, const char *value, const char *place,
                        struct texts *warnings);

/* The same for every setting of a checked configuration that differs from `before`. */
void config_doubt_changes(const struct config *before, const struct config *after,
                          struct texts *warnings);

#endif
