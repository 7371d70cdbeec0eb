#include "query.h"

#include <stdlib.h>

#include "database.h"

enum {
    /* A query runs in the master's memory, where a row can take the product of these two. */
    MAX_COLUMNS = 200,
    MAX_VALUE_SIZE = 1024 * 1024,
    STEPS_BETWEEN_GLANCES = 10000,
};

static int allow_only_reading(void *context, int action, const char *first, const char *second,
                              const char *database, const char *view)
{
    (void)context;
    (void)first;
    (void)second;
    (void)database;
    (void)view;
    bool reads = action == SQLITE_SELECT || action == SQLITE_READ || action == SQLITE_FUNCTION ||
                 action == SQLITE_RECURSIVE;
    return reads ? SQLITE_OK : SQLITE_DENY;
}

static int glance(void *context)
{
    const struct drover_sql_query *query = context;
    return query->is_cancelled(query->context);
}

static int confine(const struct database *file, const struct drover_sql_query *query)
{
    if (database_execute(file, "PRAGMA query_only = ON; PRAGMA temp_store = FILE") < 0)
        return -1;
    sqlite3_db_config(file->db, SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, 0, NULL);
    sqlite3_db_config(file->db, SQLITE_DBCONFIG_ENABLE_FTS3_TOKENIZER, 0, NULL);
    sqlite3_limit(file->db, SQLITE_LIMIT_ATTACHED, 0);
    sqlite3_limit(file->db, SQLITE_LIMIT_COLUMN, MAX_COLUMNS);
    sqlite3_limit(file->db, SQLITE_LIMIT_LENGTH, MAX_VALUE_SIZE);
    sqlite3_progress_handler(file->db, STEPS_BETWEEN_GLANCES, glance, (void *)query);
    return sqlite3_set_authorizer(file->db, allow_only_reading, NULL) == SQLITE_OK ? 0 : -1;
}

static int refuse(const struct database *file, struct drover_error *err)
{
    return file->core->fail(err, "a query is one SELECT statement, and can change nothing");
}

static int fail(const struct database *file, struct drover_error *err)
{
    if (sqlite3_errcode(file->db) == SQLITE_AUTH)
        return refuse(file, err);
    return file->core->fail(err, "the query failed: %s", sqlite3_errmsg(file->db));
}

static bool holds_statement(const struct database *file, const char *sql)
{
    sqlite3_stmt *statement = NULL;
    bool holds = sqlite3_prepare_v2(file->db, sql, -1, &statement, NULL) != SQLITE_OK || statement;
    sqlite3_finalize(statement);
    return holds;
}

/* The caller finalizes the statement, even after a failure. */
static int prepare(const struct database *file, const struct drover_sql_query *query,
                   sqlite3_stmt **statement, struct drover_error *err)
{
    const char *rest;
    if (sqlite3_prepare_v2(file->db, query->sql, -1, statement, &rest) != SQLITE_OK)
        return fail(file, err);
    if (!*statement || !sqlite3_stmt_readonly(*statement) ||
        sqlite3_column_count(*statement) == 0 || holds_statement(file, rest))
        return refuse(file, err);
    for (size_t i = 0; i < query->parameter_count; i++) {
        char name[sizeof "$2147483647"];
        sqlite3_snprintf(sizeof name, name, "$%d", (int)i + 1);
        sqlite3_bind_text(*statement, sqlite3_bind_parameter_index(*statement, name),
                          query->parameters[i], -1, SQLITE_STATIC);
    }
    return 0;
}

static struct drover_sql_value text_value(const char *text)
{
    return (struct drover_sql_value){ text ? DROVER_SQL_TEXT : DROVER_SQL_NULL, .text = text };
}

static struct drover_sql_value value_in(sqlite3_stmt *statement, int column)
{
    int type = sqlite3_column_type(statement, column);
    if (type == SQLITE_INTEGER)
        return (struct drover_sql_value){ DROVER_SQL_INTEGER,
                                          .integer = sqlite3_column_int64(statement, column) };
    if (type == SQLITE_FLOAT)
        return (struct drover_sql_value){ DROVER_SQL_REAL,
                                          .real = sqlite3_column_double(statement, column) };
    return text_value((const char *)sqlite3_column_text(statement, column));
}

static int visit_rows(const struct database *file, const struct drover_sql_query *query,
                      sqlite3_stmt *statement, struct drover_error *err)
{
    struct drover_sql_value values[MAX_COLUMNS];
    int count = sqlite3_column_count(statement);
    for (int i = 0; i < count; i++)
        values[i] = text_value(sqlite3_column_name(statement, i));
    while (query->visit(query->context, values, (size_t)count, err) == 0) {
        int result = sqlite3_step(statement);
        if (result != SQLITE_ROW)
            return result == SQLITE_DONE ? 0 : fail(file, err);
        for (int i = 0; i < count; i++)
            values[i] = value_in(statement, i);
    }
    return -1;
}

int query_run(const struct drover_services *services, const char *location,
              const struct drover_sql_query *query, struct drover_error *err)
{
    struct database file = { .core = services };
    sqlite3_stmt *statement = NULL;
    int status = database_open(&file, location, false, err);
    if (status == 0 && confine(&file, query) < 0)
        status = database_fail(&file, "read", err);
    if (status == 0)
        status = prepare(&file, query, &statement, err);
    if (status == 0)
        status = visit_rows(&file, query, statement, err);
    sqlite3_finalize(statement);
    database_close(&file);
    return status;
}
