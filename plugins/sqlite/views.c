#include "views.h"

enum {
    CHECKPOINT_PAGES = 1000 /* SQLite's default */
};

static const char *const type_names[] = {
    [DROVER_SQL_INTEGER] = "INTEGER", [DROVER_SQL_REAL] = "REAL", [DROVER_SQL_TEXT] = "TEXT"
};

/* As SQLite's own hook, but a failure is told: it may be the only news of a write that was lost. */
static int checkpoint_if_due(void *context, sqlite3 *db, const char *name, int pages)
{
    (void)context;
    int result = pages < CHECKPOINT_PAGES ? SQLITE_OK : sqlite3_wal_checkpoint(db, name);
    return result == SQLITE_BUSY ? SQLITE_OK : result;
}

/* None of this needs a sync of its own: what a power cut undoes is done again. */
static int begin(const struct database *file)
{
    sqlite3_wal_hook(file->db, checkpoint_if_due, NULL);
    return database_execute(file, "PRAGMA synchronous = NORMAL; BEGIN");
}

/* Commits if `status` is 0, and returns the outcome. */
static int end(const struct database *file, int status, struct drover_error *err)
{
    if (status < 0 || database_execute(file, "COMMIT") < 0)
        status = database_fail(file, "write", err);
    if (!sqlite3_get_autocommit(file->db))
        database_execute(file, "ROLLBACK");
    sqlite3_wal_autocheckpoint(file->db, CHECKPOINT_PAGES);
    if (database_execute(file, "PRAGMA synchronous = FULL") == 0)
        return status;
    /* Commits would no longer be durable, so have the master open the store afresh. */
    database_fail(file, "set up", err);
    err->code = DROVER_ERROR_UNREACHABLE;
    return -1;
}

/* Frees the text. NULL on failure. */
static sqlite3_stmt *prepare(const struct database *file, char *sql)
{
    sqlite3_stmt *statement = NULL;
    if (sql)
        sqlite3_prepare_v2(file->db, sql, -1, &statement, NULL);
    sqlite3_free(sql);
    return statement;
}

static int run(sqlite3_stmt *statement)
{
    int result = sqlite3_step(statement);
    sqlite3_reset(statement);
    return result == SQLITE_DONE ? 0 : -1;
}

static int create_view(const struct database *file, const struct drover_sql_view *view,
                       bool is_first)
{
    const char *name = view->name;
    sqlite3_str *text = sqlite3_str_new(file->db);
    sqlite3_str_appendf(text, "CREATE TABLE IF NOT EXISTS %s_rows (number INTEGER%s", name,
                        is_first ? " PRIMARY KEY" : "");
    for (size_t i = 1; i < view->column_count; i++)
        sqlite3_str_appendf(text, ", %s %s", view->columns[i].name,
                            type_names[view->columns[i].type]);
    sqlite3_str_appendf(text, "); CREATE INDEX IF NOT EXISTS %s_by_time ON %s_rows (end_time);",
                        name, name);
    if (!is_first)
        sqlite3_str_appendf(text, "CREATE INDEX IF NOT EXISTS %s_by_number ON %s_rows (number);",
                            name, name);
    sqlite3_str_appendf(text, "CREATE VIEW IF NOT EXISTS %s AS SELECT * FROM %s_rows", name, name);
    char *sql = sqlite3_str_finish(text);
    int status = sql ? database_execute(file, sql) : -1;
    sqlite3_free(sql);
    return status;
}

static int read_last(const struct database *file, const struct drover_sql_view *view, int64_t *last)
{
    sqlite3_stmt *statement =
        prepare(file, sqlite3_mprintf("SELECT max(number) FROM %s_rows", view->name));
    int status = statement && sqlite3_step(statement) == SQLITE_ROW ? 0 : -1;
    if (status == 0)
        *last = sqlite3_column_int64(statement, 0);
    sqlite3_finalize(statement);
    return status;
}

int views_open(const struct database *file, const struct drover_sql_view *views, int64_t *last,
               struct drover_error *err)
{
    int status = begin(file);
    for (const struct drover_sql_view *view = views; view && status == 0; view = view->next)
        status = create_view(file, view, view == views);
    if (status == 0 && views)
        status = read_last(file, views, last);
    return end(file, status, err);
}

static sqlite3_stmt *prepare_insertion(const struct database *file,
                                       const struct drover_sql_view *view)
{
    sqlite3_str *text = sqlite3_str_new(file->db);
    sqlite3_str_appendf(text, "INSERT INTO %s_rows VALUES (?", view->name);
    for (size_t i = 1; i < view->column_count; i++)
        sqlite3_str_appendall(text, ", ?");
    sqlite3_str_appendall(text, ")");
    return prepare(file, sqlite3_str_finish(text));
}

static void bind(sqlite3_stmt *statement, int place, const struct drover_sql_value *value)
{
    if (value->type == DROVER_SQL_INTEGER)
        sqlite3_bind_int64(statement, place, value->integer);
    else if (value->type == DROVER_SQL_REAL)
        sqlite3_bind_double(statement, place, value->real);
    else if (value->type == DROVER_SQL_TEXT)
        sqlite3_bind_text(statement, place, value->text, -1, SQLITE_STATIC);
    else
        sqlite3_bind_null(statement, place);
}

static int add_to_view(const struct database *file, const struct drover_sql_view *view,
                       const struct drover_sql_row *rows)
{
    sqlite3_stmt *statement = prepare_insertion(file, view);
    int status = statement ? 0 : -1;
    for (const struct drover_sql_row *row = rows; row && status == 0; row = row->next) {
        if (row->view != view)
            continue;
        for (size_t i = 0; i < view->column_count; i++)
            bind(statement, (int)i + 1, &row->values[i]);
        status = run(statement);
    }
    sqlite3_finalize(statement);
    return status;
}

int views_add(const struct database *file, const struct drover_sql_view *views,
              const struct drover_sql_row *rows, struct drover_error *err)
{
    int status = begin(file);
    for (const struct drover_sql_view *view = views; view && status == 0; view = view->next)
        status = add_to_view(file, view, rows);
    return end(file, status, err);
}

static int delete_from(const struct database *file, const char *name, const char *suffix,
                       const int64_t *numbers, size_t count)
{
    sqlite3_stmt *statement =
        prepare(file, sqlite3_mprintf("DELETE FROM %s%s WHERE number = ?", name, suffix));
    int status = statement ? 0 : -1;
    for (size_t i = 0; i < count && status == 0; i++) {
        sqlite3_bind_int64(statement, 1, numbers[i]);
        status = run(statement);
    }
    sqlite3_finalize(statement);
    return status;
}

int views_prune(const struct database *file, const struct drover_sql_view *views,
                enum drover_store_log log, const int64_t *numbers, size_t count,
                struct drover_error *err)
{
    bool is_history = log == DROVER_LOG_HISTORY;
    int status = begin(file);
    if (status == 0)
        status = delete_from(file, is_history ? "history" : "events", "", numbers, count);
    for (const struct drover_sql_view *view = views; is_history && view && status == 0;
         view = view->next)
        status = delete_from(file, view->name, "_rows", numbers, count);
    return end(file, status, err);
}
