#include "whole_writes.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define NAME "drover-whole-writes"

/* The first two are from SQLite's file format. */
enum {
    FRAME_HEADER_SIZE = 24,
    COMMIT_MARK_OFFSET = 4, /* of four bytes, which are 0 unless the frame ends a commit */
    MOST_HELD = 120 * 1024  /* the file systems for Unix write less than 128 KiB at once */
};

/* It follows the state that the file system beneath keeps for the file. */
struct log_file {
    const sqlite3_io_methods *beneath;
    sqlite3_io_methods methods;
    char *held; /* made at the first write */
    int held_size;
    sqlite3_int64 held_offset;
};

static pthread_mutex_t registration = PTHREAD_MUTEX_INITIALIZER;
static sqlite3_vfs *beneath_system;
static sqlite3_vfs system_over_it;

static struct log_file *log_of(sqlite3_file *file)
{
    return (struct log_file *)((char *)file + beneath_system->szOsFile);
}

/* What fails to be written is dropped: it belongs to a commit that then fails too. */
static int release(sqlite3_file *file)
{
    struct log_file *log = log_of(file);
    int size = log->held_size;
    log->held_size = 0;
    return size ? log->beneath->xWrite(file, log->held, size, log->held_offset) : SQLITE_OK;
}

static bool heads_last_frame(const char *data, int size)
{
    uint32_t mark = 0;
    if (size == FRAME_HEADER_SIZE)
        memcpy(&mark, data + COMMIT_MARK_OFFSET, sizeof mark);
    return mark != 0;
}

static bool can_hold(const struct log_file *log, int size, sqlite3_int64 offset)
{
    bool follows = log->held_size == 0 || offset == log->held_offset + log->held_size;
    return log->held && follows && size <= MOST_HELD - log->held_size;
}

/* A holding starts with a frame's header, and ends at the latest with that of a commit's last. */
static int write_log(sqlite3_file *file, const void *data, int size, sqlite3_int64 offset)
{
    struct log_file *log = log_of(file);
    if (!log->held)
        log->held = sqlite3_malloc(MOST_HELD);
    int result = can_hold(log, size, offset) ? SQLITE_OK : release(file);
    if (result != SQLITE_OK)
        return result;
    if (!log->held || (log->held_size == 0 && size != FRAME_HEADER_SIZE))
        return log->beneath->xWrite(file, data, size, offset);
    if (log->held_size == 0)
        log->held_offset = offset;
    memcpy(log->held + log->held_size, data, (size_t)size);
    log->held_size += size;
    return heads_last_frame(data, size) ? release(file) : SQLITE_OK;
}

static int read_log(sqlite3_file *file, void *data, int size, sqlite3_int64 offset)
{
    int result = release(file);
    return result == SQLITE_OK ? log_of(file)->beneath->xRead(file, data, size, offset) : result;
}

static int sync_log(sqlite3_file *file, int flags)
{
    int result = release(file);
    return result == SQLITE_OK ? log_of(file)->beneath->xSync(file, flags) : result;
}

static int truncate_log(sqlite3_file *file, sqlite3_int64 size)
{
    int result = release(file);
    return result == SQLITE_OK ? log_of(file)->beneath->xTruncate(file, size) : result;
}

static int measure_log(sqlite3_file *file, sqlite3_int64 *size)
{
    int result = release(file);
    return result == SQLITE_OK ? log_of(file)->beneath->xFileSize(file, size) : result;
}

/* Whatever is still held was never committed. */
static int close_log(sqlite3_file *file)
{
    sqlite3_free(log_of(file)->held);
    return log_of(file)->beneath->xClose(file);
}

static int open_file(sqlite3_vfs *system, const char *path, sqlite3_file *file, int flags,
                     int *granted)
{
    (void)system;
    int result = beneath_system->xOpen(beneath_system, path, file, flags, granted);
    if (result != SQLITE_OK || !(flags & SQLITE_OPEN_WAL))
        return result;
    struct log_file *log = log_of(file);
    *log = (struct log_file){ .beneath = file->pMethods, .methods = *file->pMethods };
    log->methods.xWrite = write_log;
    log->methods.xRead = read_log;
    log->methods.xSync = sync_log;
    log->methods.xTruncate = truncate_log;
    log->methods.xFileSize = measure_log;
    log->methods.xClose = close_log;
    file->pMethods = &log->methods;
    return SQLITE_OK;
}

static void register_over(const char *beneath)
{
    beneath_system = sqlite3_vfs_find(beneath);
    if (!beneath_system)
        return;
    system_over_it = *beneath_system;
    system_over_it.zName = NAME;
    system_over_it.szOsFile += sizeof(struct log_file);
    system_over_it.xOpen = open_file;
    sqlite3_vfs_register(&system_over_it, 0);
}

/* SQLite can outlast this plugin. */
__attribute__((destructor)) static void unregister(void)
{
    if (beneath_system)
        sqlite3_vfs_unregister(&system_over_it);
}

int whole_writes_open(const char *path, sqlite3 **db, int flags, const char *beneath)
{
    pthread_mutex_lock(&registration);
    if (!beneath_system)
        register_over(beneath);
    pthread_mutex_unlock(&registration);
    return sqlite3_open_v2(path, db, flags, NAME);
}
