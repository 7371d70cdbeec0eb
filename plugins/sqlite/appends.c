#include "appends.h"

#include <string.h>

/* A failure ends the transaction, so "OR FAIL" spares SQLite the means to undo a statement. */
static sqlite3_stmt *prepare(const struct database *file, enum drover_store_log log, int rows)
{
    bool is_history = log == DROVER_LOG_HISTORY;
    sqlite3_str *text = sqlite3_str_new(file->db);
    sqlite3_str_appendf(text, "INSERT OR FAIL INTO %s VALUES ", is_history ? "history" : "events");
    for (int row = 0; row < rows; row++)
        sqlite3_str_appendf(text, "%s(?, ?, ?%s)", row ? ", " : "", is_history ? ", ?" : "");
    char *sql = sqlite3_str_finish(text);
    sqlite3_stmt *statement = NULL;
    if (sql)
        sqlite3_prepare_v3(file->db, sql, -1, SQLITE_PREPARE_PERSISTENT, &statement, NULL);
    sqlite3_free(sql);
    return statement;
}

/* Returns the place of the next parameter. */
static int bind(sqlite3_stmt *statement, int place, enum drover_store_log log,
                const struct drover_store_change *change)
{
    sqlite3_bind_int64(statement, place++, change->key);
    sqlite3_bind_int64(statement, place++, change->job);
    sqlite3_bind_blob64(statement, place++, change->size ? change->data : "", change->size,
                        SQLITE_STATIC);
    if (log == DROVER_LOG_HISTORY)
        sqlite3_bind_blob64(statement, place++, change->name,
                            change->name ? strlen(change->name) : 0, SQLITE_STATIC);
    return place;
}

static int insert(struct appends *appends, const struct database *file, int first, int rows)
{
    sqlite3_stmt **statement = rows == 1 ? &appends->one : &appends->many;
    if (!*statement)
        *statement = prepare(file, appends->log, rows);
    if (!*statement)
        return -1;
    int place = 1;
    for (int row = first; row < first + rows; row++)
        place = bind(*statement, place, appends->log, appends->waiting[row]);
    int result = sqlite3_step(*statement);
    sqlite3_reset(*statement);
    return result == SQLITE_DONE ? 0 : -1;
}

int appends_add(struct appends *appends, const struct database *file,
                const struct drover_store_change *change)
{
    appends->waiting[appends->count++] = change;
    if (appends->count < APPENDS_AT_ONCE)
        return 0;
    appends->count = 0;
    return insert(appends, file, 0, APPENDS_AT_ONCE);
}

int appends_finish(struct appends *appends, const struct database *file)
{
    int status = 0;
    for (int row = 0; status == 0 && row < appends->count; row++)
        status = insert(appends, file, row, 1);
    appends->count = 0;
    return status;
}

void appends_clear(struct appends *appends)
{
    sqlite3_finalize(appends->one);
    sqlite3_finalize(appends->many);
}
