#include "query.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "connection.h"

/* PostgreSQL's fixed numbers of these types. */
enum {
    TYPE_BIGINT = 20,
    TYPE_SMALLINT = 21,
    TYPE_INTEGER = 23,
    TYPE_REAL = 700,
    TYPE_DOUBLE = 701,
    TYPE_NUMERIC = 1700
};

enum {
    MS_PER_SECOND = 1000,
    GRACE_MS = 1000,
    ROWS_AT_ONCE = 2000,
    LONGEST_INTEGER = 18 /* in digits, that is sure to fit */
};

/* The server ends the query by itself when its time is up, or since version 14 when we are gone. */
#define BEGIN_SQL                                                                             \
    "SET application_name = 'drover report'; SET jit = off; SET cursor_tuple_fraction = 1;"   \
    "SELECT set_config(name, '500', false) FROM pg_settings"                                  \
    " WHERE name = 'client_connection_check_interval';"                                       \
    "SET statement_timeout = %" PRId64 "; SET idle_in_transaction_session_timeout = %" PRId64 \
    "; BEGIN READ ONLY"

/* Only a SELECT can follow this. A read-only transaction alone could still LOCK the store. */
#define DECLARE_SQL "DECLARE answer NO SCROLL CURSOR FOR %s"
#define FETCH_SQL "FETCH %d FROM answer"

struct reader {
    const struct drover_services *core;
    const struct drover_sql_query *query;
    struct drover_sql_value *values; /* NULL until the names have been passed on */
};

static bool is_integer(const char *text)
{
    text += *text == '-';
    size_t digits = strspn(text, "0123456789");
    return !text[digits] && digits <= LONGEST_INTEGER;
}

static struct drover_sql_value value_in(const PGresult *row, int column)
{
    const char *text = PQgetvalue(row, 0, column);
    Oid type = PQftype(row, column);
    if (PQgetisnull(row, 0, column))
        return (struct drover_sql_value){ .type = DROVER_SQL_NULL };
    if (type == TYPE_BIGINT || type == TYPE_SMALLINT || type == TYPE_INTEGER ||
        (type == TYPE_NUMERIC && is_integer(text)))
        return (struct drover_sql_value){ DROVER_SQL_INTEGER, .integer = strtoll(text, NULL, 10) };
    if (type == TYPE_REAL || type == TYPE_DOUBLE || type == TYPE_NUMERIC)
        return (struct drover_sql_value){ DROVER_SQL_REAL, .real = strtod(text, NULL) };
    return (struct drover_sql_value){ DROVER_SQL_TEXT, .text = text };
}

static int pass_names(struct reader *reader, const PGresult *row, struct drover_error *err)
{
    int count = PQnfields(row);
    reader->values = calloc((size_t)count + 1, sizeof *reader->values);
    if (!reader->values)
        return reader->core->fail(err, "out of memory");
    for (int i = 0; i < count; i++)
        reader->values[i] = (struct drover_sql_value){ DROVER_SQL_TEXT, .text = PQfname(row, i) };
    return reader->query->visit(reader->query->context, reader->values, (size_t)count, err);
}

static int pass_row(void *context, const PGresult *row, struct drover_error *err)
{
    struct reader *reader = context;
    if (!reader->values && pass_names(reader, row, err) < 0)
        return -1;
    if (PQntuples(row) == 0 || !reader->values)
        return 0;
    int count = PQnfields(row);
    for (int i = 0; i < count; i++)
        reader->values[i] = value_in(row, i);
    return reader->query->visit(reader->query->context, reader->values, (size_t)count, err);
}

static int begin(struct connection *connection, const struct drover_sql_query *query,
                 struct drover_error *err)
{
    char *sql;
    int64_t limit = query->milliseconds + GRACE_MS;
    if (asprintf(&sql, BEGIN_SQL, limit, limit) < 0)
        return connection->core->fail(err, "out of memory");
    int status = connection_run_script(connection, sql, WORK_SECONDS, err);
    free(sql);
    return status;
}

static int seconds_of(const struct drover_sql_query *query)
{
    return (int)((query->milliseconds + GRACE_MS) / MS_PER_SECOND) + 1;
}

static int declare(struct connection *connection, const struct drover_sql_query *query,
                   struct drover_error *err)
{
    if (query->parameter_count > MAX_VALUES)
        return connection->core->fail(err, "a query has at most %d parameters", MAX_VALUES);
    char *sql;
    if (asprintf(&sql, DECLARE_SQL, query->sql) < 0)
        return connection->core->fail(err, "out of memory");
    struct request request = { .sql = sql, .seconds = seconds_of(query) };
    for (size_t i = 0; i < query->parameter_count; i++)
        request_add_bytes(&request, query->parameters[i], strlen(query->parameters[i]));
    int rows = connection_run(connection, &request, NULL, NULL, err);
    free(sql);
    return rows < 0 ? -1 : 0;
}

/* The server works out a whole FETCH before it sends any of it. */
static int fetch(struct connection *connection, const struct drover_sql_query *query,
                 struct drover_error *err)
{
    struct reader reader = { .core = connection->core, .query = query };
    char sql[sizeof FETCH_SQL + LONGEST_INTEGER];
    snprintf(sql, sizeof sql, FETCH_SQL, ROWS_AT_ONCE);
    struct request request = { .sql = sql, .seconds = seconds_of(query), .wants_text = true };
    int rows = ROWS_AT_ONCE;
    while (rows == ROWS_AT_ONCE)
        rows = connection_run(connection, &request, pass_row, &reader, err);
    free(reader.values);
    return rows < 0 ? -1 : 0;
}

int query_run(const struct drover_services *services, const char *location,
              const struct drover_sql_query *query, struct drover_error *err)
{
    struct connection connection = { .core = services,
                                     .doing = "run this as one SELECT in",
                                     .is_cancelled = query->is_cancelled,
                                     .context = query->context };
    int status = connection_open(&connection, location, err);
    if (status == 0)
        status = begin(&connection, query, err);
    if (status == 0)
        status = declare(&connection, query, err);
    if (status == 0)
        status = fetch(&connection, query, err);
    connection_close(&connection);
    return status;
}
