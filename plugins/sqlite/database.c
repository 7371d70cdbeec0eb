#include "database.h"

#include <string.h>

#include "file_system.h"

#define FILE_NAME "drover.db"
/* It locks the file once for the process, which spares every commit the locks and a shared index.
 */
#define ONE_PROCESS_VFS "unix-excl"

enum {
    BUSY_MS = 1000 /* as a reader begins, it can hold the lock for writing for an instant */
};

/* Even a query opens it for writing: a read-only connection would undo the process's lock. */
int database_open(struct database *file, const char *directory, bool create,
                  struct drover_error *err)
{
    file->path = sqlite3_mprintf("%s/" FILE_NAME, directory);
    if (!file->path)
        return file->core->fail(err, "out of memory");
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (create ? SQLITE_OPEN_CREATE : 0);
    if (file_system_open(file->path, &file->db, flags, ONE_PROCESS_VFS) != SQLITE_OK)
        return database_fail(file, "open", err);
    sqlite3_db_config(file->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    sqlite3_busy_timeout(file->db, BUSY_MS);
    return 0;
}

void database_close(struct database *file)
{
    sqlite3_close(file->db);
    sqlite3_free(file->path);
}

int database_execute(const struct database *file, const char *sql)
{
    return sqlite3_exec(file->db, sql, NULL, NULL, NULL) == SQLITE_OK ? 0 : -1;
}

int database_fail(const struct database *file, const char *doing, struct drover_error *err)
{
    int code = sqlite3_errcode(file->db);
    int system_error = sqlite3_system_errno(file->db);
    bool has_cause = system_error && (code == SQLITE_IOERR || code == SQLITE_CANTOPEN);
    return file->core->fail(err, "cannot %s %s: %s%s%s", doing, file->path,
                            sqlite3_errmsg(file->db), has_cause ? ": " : "",
                            has_cause ? strerror(system_error) : "");
}
