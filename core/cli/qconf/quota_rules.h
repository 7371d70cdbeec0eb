/* What -aattr and its kin do to the rules of a resource quota set. */
#ifndef DROVER_CLI_QCONF_QUOTA_RULES_H
#define DROVER_CLI_QCONF_QUOTA_RULES_H

#include "cli/qconf/qconf.h"

/*
 * With `which`, a rule's name or number, `value` is a list of limits in that rule. Without, it is
 * whole rules: to append, to delete, or to take the place of all.
 */
int qconf_change_quota_rules(struct config_object *set, const char *which, enum verb verb,
                             const char *value, struct drover_error *err);

#endif
