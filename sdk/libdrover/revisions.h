/* Reading the configuration's past. Revisions count from 1. */
#ifndef DROVER_LIBDROVER_REVISIONS_H
#define DROVER_LIBDROVER_REVISIONS_H

#include "libdrover/client.h"

enum {
    REVISION_IN_FORCE = 0
};

struct configs {
    ARRAY_MEMBERS(struct config);
};

/* Reads one revision, complete. The caller clears it; on failure it is empty. */
int client_get_revision(struct drover_client *client, int64_t revision, struct config *config,
                        struct drover_error *err);

/* The newest `count` revisions, or with 0 all: oldest first, and without their objects. */
int client_list_revisions(struct drover_client *client, int64_t count, struct configs *revisions,
                          struct drover_error *err);

#endif
