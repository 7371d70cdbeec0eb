/*
 * Administrators' scripts, which run with a daemon's rights. One that others could write is
 * refused, and one that an edit has broken is replaced by its last good version.
 */
#ifndef DROVER_LOADER_SCRIPTS_H
#define DROVER_LOADER_SCRIPTS_H

#include <drover/plugin.h>

#include "base/error.h"

/* Keeps last good versions in a cluster's directory, so that they outlast this process. */
void scripts_keep_in(const char *root);
/* For a trial that has no more rights than whoever starts it: any file will do. */
void scripts_trust_all(void);

/* The services of these names in drover/plugin.h. */
struct drover_script *script_open(const char *path, const char *purpose) NEVER_NULL;
void script_close(struct drover_script *script);
int script_refresh(struct drover_script *script, drover_script_load *load, void *context,
                   struct drover_error *err);

#endif
