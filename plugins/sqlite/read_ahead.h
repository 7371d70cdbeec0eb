/*
 * When a table is read from end to end, many pages of the database are fetched at once. They are
 * forgotten when the transaction ends. Until then SQLite lets no other connection change a page
 * that this one could read from the file.
 */
#ifndef DROVER_SQLITE_READ_AHEAD_H
#define DROVER_SQLITE_READ_AHEAD_H

#include <sqlite3.h>

/* Replaces some of the methods in a database's overlay. */
void read_ahead_install(sqlite3_io_methods *methods);

#endif
