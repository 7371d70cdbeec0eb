/* Turns libconfig's trees into objects, and remembers where each thing was written. */
#ifndef DROVER_CLI_CONFIG_READER_H
#define DROVER_CLI_CONFIG_READER_H

#include <libconfig.h>

#include "base/map.h"
#include "cli/config/files.h"

/* The caller sets the first four members, and leaves the rest zeroed. */
struct config_reader {
    struct config *config; /* complete, and with the cluster's own host */
    const char *host;
    struct config_remarks *remarks; /* or NULL */
    struct drover_error *err;

    const char *file;
    struct map origins;
    size_t section_count;
    size_t value_bytes;
    bool is_over_limit;
};

/*
 * Takes a step's status. After a failure it adds the error to any remarks, and then returns 0 if
 * reading may go on. Everything else is passed through.
 */
int config_reader_go_on(struct config_reader *reader, int status);

/* Adds what a file defines. Every value in the tree is a string. `file` outlives the reader. */
int config_reader_add(struct config_reader *reader, const char *file, const config_setting_t *root);
/* Checks the whole. A fault in something that no file mentions is laid to `path`. */
int config_reader_check(struct config_reader *reader, const char *path);
void config_reader_clear(struct config_reader *reader);

#endif
