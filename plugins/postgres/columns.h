/* A commit's changes as arrays, one for each of their members, in PostgreSQL's binary form. */
#ifndef DROVER_POSTGRES_COLUMNS_H
#define DROVER_POSTGRES_COLUMNS_H

#include <drover/store.h>

enum column {
    COLUMN_ACTION, /* these four are bigint[] */
    COLUMN_TABLE,
    COLUMN_KEY,
    COLUMN_JOB,
    COLUMN_NAME, /* and these bytea[]. For a blob, the name is its digest */
    COLUMN_DATA,
    COLUMN_COUNT
};

struct columns {
    char *data[COLUMN_COUNT];
    size_t sizes[COLUMN_COUNT];
};

/* Returns -1 if there is no memory. The caller clears the columns either way. */
int columns_fill(struct columns *columns, const struct drover_store_change *first);
void columns_clear(struct columns *columns);

#endif
