/* "PLUGIN:/PATH": a script, and the hook plugin that runs it. */
#ifndef DROVER_MODEL_HOOK_NAME_H
#define DROVER_MODEL_HOOK_NAME_H

#include <stdbool.h>

#include "base/error.h"
#include "base/units.h"

/* Whether a setting has that form. It may be NULL. */
bool is_hook(const char *value);

/* Its two halves. */
struct label hook_plugin(const char *value);
const char *hook_path(const char *value) NEVER_NULL;

/* The `check` of a setting that must have that form. */
int hook_check(const char *value, struct drover_error *err);

#endif
