#include "file_system.h"

#include <pthread.h>

#include "held_writes.h"
#include "read_ahead.h"

#define NAME "drover"

static pthread_mutex_t registration = PTHREAD_MUTEX_INITIALIZER;
static sqlite3_vfs *lower_system;
static sqlite3_vfs upper_system;

struct overlay *overlay_of(sqlite3_file *file)
{
    return (struct overlay *)((char *)file + lower_system->szOsFile);
}

static int close_file(sqlite3_file *file)
{
    struct overlay *overlay = overlay_of(file);
    sqlite3_free(overlay->bytes);
    file->pMethods = overlay->beneath;
    return file->pMethods->xClose(file);
}

static int open_file(sqlite3_vfs *system, const char *path, sqlite3_file *file, int flags,
                     int *granted)
{
    (void)system;
    int result = lower_system->xOpen(lower_system, path, file, flags, granted);
    if (result != SQLITE_OK || !(flags & (SQLITE_OPEN_WAL | SQLITE_OPEN_MAIN_DB)))
        return result;
    struct overlay *overlay = overlay_of(file);
    *overlay = (struct overlay){ .beneath = file->pMethods, .methods = *file->pMethods };
    overlay->methods.xClose = close_file;
    if (flags & SQLITE_OPEN_WAL)
        held_writes_install(&overlay->methods);
    else
        read_ahead_install(&overlay->methods);
    file->pMethods = &overlay->methods;
    return SQLITE_OK;
}

static void register_over(const char *beneath)
{
    lower_system = sqlite3_vfs_find(beneath);
    if (!lower_system)
        return;
    upper_system = *lower_system;
    upper_system.zName = NAME;
    upper_system.szOsFile += sizeof(struct overlay);
    upper_system.xOpen = open_file;
    sqlite3_vfs_register(&upper_system, 0);
}

/* SQLite can outlast this plugin. */
__attribute__((destructor)) static void unregister(void)
{
    if (lower_system)
        sqlite3_vfs_unregister(&upper_system);
}

int file_system_open(const char *path, sqlite3 **db, int flags, const char *beneath)
{
    pthread_mutex_lock(&registration);
    if (!lower_system)
        register_over(beneath);
    pthread_mutex_unlock(&registration);
    return sqlite3_open_v2(path, db, flags, NAME);
}
