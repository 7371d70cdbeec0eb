/*
 * Writes to the log are held back, so that a whole commit takes two. It is all in the file once
 * SQLite has written its last page, just as it is without this.
 */
#ifndef DROVER_SQLITE_HELD_WRITES_H
#define DROVER_SQLITE_HELD_WRITES_H

#include <sqlite3.h>

/* Replaces some of the methods in a log's overlay. */
void held_writes_install(sqlite3_io_methods *methods);

#endif
