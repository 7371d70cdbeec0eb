#include "read_ahead.h"

#include <stdbool.h>
#include <string.h>

#include "file_system.h"

enum {
    WINDOW_SIZE = 32 * 1024,
    NEAR = 4 * 1024 /* the pages of other tables lie between those of one */
};

static bool holds(const struct overlay *window, int size, sqlite3_int64 offset)
{
    return offset >= window->offset && offset + size <= window->offset + window->size;
}

/* It stays empty at the file's end, and after an error, which the page's own read will meet. */
static void move_window(sqlite3_file *file, sqlite3_int64 offset)
{
    struct overlay *window = overlay_of(file);
    if (!window->bytes)
        window->bytes = sqlite3_malloc(WINDOW_SIZE);
    bool is_full = window->bytes &&
                   window->beneath->xRead(file, window->bytes, WINDOW_SIZE, offset) == SQLITE_OK;
    window->offset = offset;
    window->size = is_full ? WINDOW_SIZE : 0;
}

static int read_database(sqlite3_file *file, void *data, int size, sqlite3_int64 offset)
{
    struct overlay *window = overlay_of(file);
    bool goes_on = offset > window->last_read && offset <= window->last_read + NEAR;
    window->last_read = offset;
    if (goes_on && !holds(window, size, offset))
        move_window(file, offset);
    if (!holds(window, size, offset))
        return window->beneath->xRead(file, data, size, offset);
    memcpy(data, window->bytes + (offset - window->offset), (size_t)size);
    return SQLITE_OK;
}

static const sqlite3_io_methods *forget(sqlite3_file *file)
{
    overlay_of(file)->size = 0;
    return overlay_of(file)->beneath;
}

static int write_database(sqlite3_file *file, const void *data, int size, sqlite3_int64 offset)
{
    return forget(file)->xWrite(file, data, size, offset);
}

static int truncate_database(sqlite3_file *file, sqlite3_int64 size)
{
    return forget(file)->xTruncate(file, size);
}

/* Every transaction begins with one of these two. */

static int lock_database(sqlite3_file *file, int level)
{
    return forget(file)->xLock(file, level);
}

static int lock_log(sqlite3_file *file, int first, int count, int flags)
{
    return forget(file)->xShmLock(file, first, count, flags);
}

void read_ahead_install(sqlite3_io_methods *methods)
{
    methods->xRead = read_database;
    methods->xWrite = write_database;
    methods->xTruncate = truncate_database;
    methods->xLock = lock_database;
    methods->xShmLock = lock_log;
}
