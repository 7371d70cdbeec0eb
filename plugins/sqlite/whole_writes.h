/*
 * SQLite writes its log in two system calls for each page. This file system, which lies over one of
 * SQLite's own, holds those writes back and makes two for a whole commit. That is in the file when
 * SQLite has written its last page, as it is without this.
 */
#ifndef DROVER_SQLITE_WHOLE_WRITES_H
#define DROVER_SQLITE_WHOLE_WRITES_H

#include <sqlite3.h>

/* Opens a database as sqlite3_open_v2 does. Every call names the same file system to lie over. */
int whole_writes_open(const char *path, sqlite3 **db, int flags, const char *beneath);

#endif
