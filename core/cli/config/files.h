/* Reading a configuration from libconfig files. It needs no cluster. */
#ifndef DROVER_CLI_CONFIG_FILES_H
#define DROVER_CLI_CONFIG_FILES_H

#include "base/units.h"
#include "model/config.h"

#define CONFIG_FILES_MAX_SIZE (8 * MIB)

/* In files, this stands for the cluster's own host. */
#define LOCAL_HOST "localhost"

/* The members of a group that are no attributes. */
#define MEMBER_NAME "name"
#define MEMBER_OVERRIDES "overrides"
#define MEMBER_HOSTS "hosts"

/*
 * Reads a file, or a directory's *.conf, into a complete and checked configuration, which always
 * has `host`, the cluster's own. The caller clears it; on failure it is empty, and the error names
 * the file and line. `notes`, unless it is NULL, gains a line for each setting that has no effect
 * or names something that is missing, and for each entry of the directory that is not read.
 */
int config_files_read(const char *path, const char *host, struct config *config,
                      struct texts *notes, struct drover_error *err);

#endif
