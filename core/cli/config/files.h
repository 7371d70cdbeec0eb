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

enum {
    CONFIG_FILES_MAX_MISTAKES = 20
};

/* All that there is to say about some files, each with its place. */
struct config_remarks {
    /* Settings that have no effect or name something that is missing, and files that are not read.
     */
    struct texts notes;
    struct texts mistakes;
};

/*
 * Reads a file, or a directory's *.conf, into a complete and checked configuration, which always
 * has `host`, the cluster's own. The caller clears it; on failure it is empty, and the error names
 * the file and line. If `remarks` is not NULL, it goes on past a mistake, and a failure is told
 * there and not in the error.
 */
int config_files_read(const char *path, const char *host, struct config *config,
                      struct config_remarks *remarks, struct drover_error *err);

#endif
