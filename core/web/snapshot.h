/* All that one reading of the master has told. It never changes afterwards. */
#ifndef DROVER_WEB_SNAPSHOT_H
#define DROVER_WEB_SNAPSHOT_H

#include "libdrover/client.h"
#include "web/entry.h"
#include "wire/share_messages.h"

struct share_rows {
    ARRAY_MEMBERS(struct share_row);
};

struct snapshot {
    int64_t time;
    struct status status;
    struct host_rows hosts;
    struct queue_rows instances;
    struct texts queues; /* the names of the cluster queues */
    struct entries entries;
    struct share_rows shares;
    json_t *licenses; /* as `drover license status --json` prints them */
};

/* The caller clears the snapshot, even after a failure. */
int snapshot_read(struct drover_client *client, struct snapshot *snapshot,
                  struct drover_error *err);
void snapshot_clear(struct snapshot *snapshot);

#endif
