/* A connection to the store's file. One process may have several, and then no other has any. */
#ifndef DROVER_SQLITE_DATABASE_H
#define DROVER_SQLITE_DATABASE_H

#include <sqlite3.h>

#include <drover/store.h>

struct database {
    const struct drover_services *core;
    char *path;
    sqlite3 *db;
};

/*
 * Opens the file in a directory; `core` is set. The caller closes it even after a failure, which
 * writes nothing unless SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE has been turned off.
 */
int database_open(struct database *file, const char *directory, bool create,
                  struct drover_error *err);
void database_close(struct database *file);
/* Runs statements that have no values and no rows. Returns 0 or -1. */
int database_execute(const struct database *file, const char *sql);
/* Words the connection's last error as "cannot DOING the file", and returns -1. */
int database_fail(const struct database *file, const char *doing, struct drover_error *err);

#endif
