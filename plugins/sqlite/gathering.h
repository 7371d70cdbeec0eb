/*
 * Changes that one statement can make together: uses of one blob, and deletions of neighbouring
 * rows. They wait here until something else touches the same thing, or the commit ends.
 */
#ifndef DROVER_SQLITE_GATHERING_H
#define DROVER_SQLITE_GATHERING_H

#include <drover/store.h>

enum {
    GATHERED_BLOBS = 4
};

/* `count` changes like `change`; deletions have the keys from its own upwards. */
struct gathered {
    struct drover_store_change change;
    int64_t count;
};

/* Makes them. Returns -1 on failure. */
typedef int gathered_make(void *context, const struct gathered *gathered);

/* It starts zeroed, but for the first two. */
struct gathering {
    gathered_make *make;
    void *context;
    struct gathered deletions[DROVER_STORE_TABLES];
    struct gathered blobs[GATHERED_BLOBS];
    size_t next_blob;
};

/* Has a change of a row or a blob made, now or later, to the same effect as if all were made in
 * order. */
int gathering_add(struct gathering *gathering, const struct drover_store_change *change);
/* Makes all that wait. */
int gathering_finish(struct gathering *gathering);

#endif
