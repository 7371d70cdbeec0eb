/* The parts of `drover import`. */
#ifndef DROVER_CLI_IMPORT_IMPORT_H
#define DROVER_CLI_IMPORT_IMPORT_H

#include "cli/qconf/change.h"
#include "cli/qconf/text.h"

/* A Grid Engine cluster that is being read. */
struct import {
    const char *qconf;
    struct config config;
    struct edit edit;     /* of that */
    struct texts losses;  /* what is left out */
    struct texts chores;  /* what must be moved by hand */
    struct texts idle;    /* what is kept, but has no effect */
    struct texts remarks; /* what else its administrator should know */
};

/* source.c */

/* The first qconf on PATH that is not Drover's own, for the caller to free; or NULL. */
char *import_find_qconf(struct drover_error *err);
/*
 * Reads what `qconf OPTION [NAME]` prints into a zeroed document, which the caller clears even
 * after a failure. If qconf says that there is nothing of the kind, the document is empty.
 */
int import_ask(const struct import *import, const char *option, const char *name,
               struct document *document, struct drover_error *err);
/* Notes, among the chores, what the cluster has that qconf does not show. */
void import_survey(struct import *import);

/* objects.c */

/* Fills the configuration. It fails only if qconf does: what cannot be taken is a loss. */
int import_read_cluster(struct import *import, struct drover_error *err);

/* repair.c */

/* Notes a loss, with the object that it is from. */
void import_lose(struct import *import, const struct config_object *object, const char *format, ...)
    PRINTF_LIKE(3);
/* Drops as little as it can to make the configuration pass config_check. */
int import_repair(struct import *import, struct drover_error *err);
/* Notes the settings that have no effect. */
void import_find_idle(struct import *import);

/* config.c and history.c. Each returns the exit status. */

/* Writes a cluster's configuration into a directory. `qconf` may be NULL. */
int import_config(const char *qconf, const char *directory);
/* Loads accounting files. With a `next_job` above 0, new jobs get no lower id. */
int import_history(struct drover_client *client, const struct texts *paths, int64_t next_job);

#endif
