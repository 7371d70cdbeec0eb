/* Adding entries to a log. One statement adds many in half the time that they take one by one. */
#ifndef DROVER_SQLITE_APPENDS_H
#define DROVER_SQLITE_APPENDS_H

#include "database.h"

enum {
    APPENDS_AT_ONCE = 16
};

/* It starts zeroed, but for the log. */
struct appends {
    enum drover_store_log log;
    sqlite3_stmt *one; /* each is made at its first use */
    sqlite3_stmt *many;
    const struct drover_store_change *waiting[APPENDS_AT_ONCE];
    int count; /* of those; the caller forgets them after a failure */
};

/* Has the entry added, now or by appends_finish. Both return -1 on failure. */
int appends_add(struct appends *appends, const struct database *file,
                const struct drover_store_change *change);
int appends_finish(struct appends *appends, const struct database *file);
/* Frees the statements. */
void appends_clear(struct appends *appends);

#endif
