/* The tasks that ended last, and how many have ended since the server started. */
#ifndef DROVER_WEB_ENDINGS_H
#define DROVER_WEB_ENDINGS_H

#include "libdrover/client.h"
#include "web/entry.h"

struct endings {
    struct entries entries; /* the oldest first */
    int64_t counts[PHASE_COUNT];
    int64_t last_record;
    int64_t master_start; /* of the master that numbered it; a restored one numbers anew */
};

/* Reads into `news` what follows `known`. The caller clears it, even after a failure. */
int endings_read(struct drover_client *client, const struct endings *known, struct endings *news,
                 struct drover_error *err);
/* Moves all that `news` holds. */
void endings_merge(struct endings *known, struct endings *news);
void endings_clear(struct endings *endings);

#endif
