/* A cluster's directory on one host. */
#ifndef DROVER_CLI_DROVER_CLUSTER_DIRECTORY_H
#define DROVER_CLI_DROVER_CLUSTER_DIRECTORY_H

#include "base/error.h"

/* Makes all that both the first host and the others have, in a directory that is missing or empty.
 */
int cluster_directory_make(const char *root, struct drover_error *err);
/* Writes a file there that everybody may read. */
int cluster_directory_write(const char *root, const char *name, const char *text,
                            struct drover_error *err);
/* Makes the names on the way to the store durable. */
int cluster_directory_sync(const char *root, struct drover_error *err);
/* Empties it again, after a failure. */
void cluster_directory_undo(const char *root);

/* Notes in a store's directory which store that is. NULL leaves it the default. */
int cluster_directory_name_store(const char *root, const char *directory, const char *store,
                                 struct drover_error *err);

#endif
