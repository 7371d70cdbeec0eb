/*
 * Pages are small, so that a commit writes little, and SQLite makes a system call or two for each.
 * This file system lies over one of SQLite's own, and makes one call of many.
 */
#ifndef DROVER_SQLITE_FILE_SYSTEM_H
#define DROVER_SQLITE_FILE_SYSTEM_H

#include <sqlite3.h>

/* What it adds to an open file. */
struct overlay {
    const sqlite3_io_methods *beneath;
    sqlite3_io_methods methods; /* the file's: at first a copy of those beneath */
    char *bytes;                /* from sqlite3_malloc, or NULL; freed when the file is closed */
    int size;                   /* so many of them stand for the file from `offset` on */
    sqlite3_int64 offset;
    sqlite3_int64 last_read;
};

/* Opens a database as sqlite3_open_v2 does. Every call names the same file system to lie over. */
int file_system_open(const char *path, sqlite3 **db, int flags, const char *beneath);
/* For the methods of a database or a log that was opened so. */
struct overlay *overlay_of(sqlite3_file *file);

#endif
