#include "held_writes.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "file_system.h"

/* The first two are from SQLite's file format. */
enum {
    FRAME_HEADER_SIZE = 24,
    COMMIT_MARK_OFFSET = 4, /* of four bytes, which are 0 unless the frame ends a commit */
    MOST_HELD = 120 * 1024  /* the file systems for Unix write less than 128 KiB at once */
};

/* What fails to be written is dropped: it belongs to a commit that then fails too. */
static int release(sqlite3_file *file)
{
    struct overlay *held = overlay_of(file);
    int size = held->size;
    held->size = 0;
    return size ? held->beneath->xWrite(file, held->bytes, size, held->offset) : SQLITE_OK;
}

static bool heads_last_frame(const char *data, int size)
{
    uint32_t mark = 0;
    if (size == FRAME_HEADER_SIZE)
        memcpy(&mark, data + COMMIT_MARK_OFFSET, sizeof mark);
    return mark != 0;
}

static bool continues(const struct overlay *held, int size, sqlite3_int64 offset)
{
    return offset == held->offset + held->size && size <= MOST_HELD - held->size;
}

/* A holding starts with a frame's header, and ends at the latest with that of a commit's last. */
static int write_log(sqlite3_file *file, const void *data, int size, sqlite3_int64 offset)
{
    struct overlay *held = overlay_of(file);
    int result = continues(held, size, offset) ? SQLITE_OK : release(file);
    if (result != SQLITE_OK)
        return result;
    if (!held->bytes)
        held->bytes = sqlite3_malloc(MOST_HELD);
    if (!held->bytes || (held->size == 0 && size != FRAME_HEADER_SIZE))
        return held->beneath->xWrite(file, data, size, offset);
    if (held->size == 0)
        held->offset = offset;
    memcpy(held->bytes + held->size, data, (size_t)size);
    held->size += size;
    return heads_last_frame(data, size) ? release(file) : SQLITE_OK;
}

static int read_log(sqlite3_file *file, void *data, int size, sqlite3_int64 offset)
{
    int result = release(file);
    return result == SQLITE_OK ? overlay_of(file)->beneath->xRead(file, data, size, offset)
                               : result;
}

static int sync_log(sqlite3_file *file, int flags)
{
    int result = release(file);
    return result == SQLITE_OK ? overlay_of(file)->beneath->xSync(file, flags) : result;
}

static int truncate_log(sqlite3_file *file, sqlite3_int64 size)
{
    int result = release(file);
    return result == SQLITE_OK ? overlay_of(file)->beneath->xTruncate(file, size) : result;
}

static int measure_log(sqlite3_file *file, sqlite3_int64 *size)
{
    int result = release(file);
    return result == SQLITE_OK ? overlay_of(file)->beneath->xFileSize(file, size) : result;
}

void held_writes_install(sqlite3_io_methods *methods)
{
    methods->xWrite = write_log;
    methods->xRead = read_log;
    methods->xSync = sync_log;
    methods->xTruncate = truncate_log;
    methods->xFileSize = measure_log;
}
