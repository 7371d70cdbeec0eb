#include "connection.h"

#include <endian.h>
#include <errno.h>
#include <poll.h>
#include <string.h>

#define CONNECT_SECONDS "3"
/* A server that reboots while a statement waits for it says nothing until it is probed. */
#define PROBE_SECONDS "2"

enum {
    TEXT = 0,
    BINARY = 1,
    GLANCE_MS = 100,
    MS_PER_SECOND = 1000
};

/* Only the first line: the others hold advice, or quote a statement. */
static int fail(const struct connection *connection, const char *doing, const char *cause,
                struct drover_error *err)
{
    return connection->core->fail(err, "cannot %s its database: %.*s", doing,
                                  (int)strcspn(cause, "\n"), cause);
}

static int lose(struct connection *connection, const char *cause, struct drover_error *err)
{
    fail(connection, "reach", cause, err);
    err->code = DROVER_ERROR_UNREACHABLE;
    connection_close(connection);
    return -1;
}

static void ignore_notice(void *context, const char *message)
{
    (void)context;
    (void)message;
}

/* Without its "@HOST", USER:PASSWORD passes for HOST:PORT. */
static bool names_odd_port(const PQconninfoOption *options)
{
    for (; options->keyword; options++)
        if (strcmp(options->keyword, "port") == 0 && options->val)
            return options->val[strspn(options->val, "0123456789,")] != '\0';
    return false;
}

static bool names_odd_host(const PQconninfoOption *options)
{
    for (; options->keyword; options++) {
        bool is_place =
            strcmp(options->keyword, "host") == 0 || strcmp(options->keyword, "dbname") == 0;
        if (is_place && options->val && strchr(options->val, '@'))
            return true;
    }
    return false;
}

/* libpq quotes what it cannot read, and takes the rest of a password after an "@" for a host. */
static int check_url(const struct connection *connection, const char *url, struct drover_error *err)
{
    PQconninfoOption *options = PQconninfoParse(url, NULL);
    bool is_sound = options && !names_odd_host(options) && !names_odd_port(options);
    PQconninfoFree(options);
    if (is_sound)
        return 0;
    return connection->core->fail(err, "the store's URL is not of the form postgresql://USER:"
                                       "PASSWORD@HOST:PORT/DATABASE?NAME=VALUE; in a password, "
                                       "write @, / and %% as %%40, %%2F and %%25");
}

/* What the URL says wins over these. */
int connection_open(struct connection *connection, const char *url, struct drover_error *err)
{
    const char *const names[] = { "connect_timeout",
                                  "target_session_attrs",
                                  "keepalives_idle",
                                  "keepalives_interval",
                                  "fallback_application_name",
                                  "dbname",
                                  NULL };
    const char *const values[] = { CONNECT_SECONDS, "read-write", PROBE_SECONDS, PROBE_SECONDS,
                                   "droverd",       url,          NULL };
    if (check_url(connection, url, err) < 0)
        return -1;
    connection->server = PQconnectdbParams(names, values, true);
    if (PQstatus(connection->server) != CONNECTION_OK ||
        PQsetnonblocking(connection->server, true) < 0) {
        return lose(connection, PQerrorMessage(connection->server), err);
    }
    PQsetNoticeProcessor(connection->server, ignore_notice, NULL);
    return 0;
}

void connection_close(struct connection *connection)
{
    PQfinish(connection->server);
    connection->server = NULL;
}

void request_add_bytes(struct request *request, const void *data, size_t size)
{
    request->values[request->count] = size ? data : "";
    request->sizes[request->count++] = (int)size;
}

void request_add_number(struct request *request, int64_t number)
{
    request->numbers[request->count] = htobe64((uint64_t)number);
    request_add_bytes(request, &request->numbers[request->count], sizeof number);
}

int64_t row_number(const PGresult *row, int column)
{
    uint64_t number = 0;
    if (PQgetlength(row, 0, column) == sizeof number)
        memcpy(&number, PQgetvalue(row, 0, column), sizeof number);
    return (int64_t)be64toh(number);
}

int row_keep_number(void *context, const PGresult *row, struct drover_error *err)
{
    (void)err;
    *(int64_t *)context = row_number(row, 0);
    return 0;
}

static bool is_cancelled(const struct connection *connection)
{
    return connection->is_cancelled && connection->is_cancelled(connection->context);
}

/* As poll. Being cancelled counts as silence. */
static int await_socket(const struct connection *connection, struct pollfd *socket, int seconds)
{
    int left = seconds * MS_PER_SECOND;
    int step = connection->is_cancelled ? GLANCE_MS : left;
    int ready = 0;
    for (; ready == 0 && left > 0 && !is_cancelled(connection); left -= step)
        ready = poll(socket, 1, step);
    return ready;
}

/* Sends and receives until a result can be had without waiting. */
static int await_result(struct connection *connection, int seconds, struct drover_error *err)
{
    PGconn *server = connection->server;
    for (int unsent; (unsent = PQflush(server)) || PQisBusy(server);) {
        struct pollfd socket = { .fd = PQsocket(server),
                                 .events = unsent ? POLLIN | POLLOUT : POLLIN };
        int ready = unsent < 0 ? 0 : await_socket(connection, &socket, seconds);
        if (unsent >= 0 && ready == 0)
            return lose(connection, "it does not answer", err);
        if (unsent < 0 || (ready < 0 && errno != EINTR) || !PQconsumeInput(server))
            return lose(connection, PQerrorMessage(server), err);
    }
    return 0;
}

static int take_result(const struct connection *connection, const PGresult *result, int rows,
                       row_visit *visit, void *context, struct drover_error *err)
{
    ExecStatusType status = PQresultStatus(result);
    if (status == PGRES_SINGLE_TUPLE)
        return visit && visit(context, result, err) < 0 ? -1 : rows + 1;
    if (status == PGRES_TUPLES_OK || status == PGRES_COMMAND_OK)
        return rows;
    const char *cause = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    return fail(connection, connection->doing ? connection->doing : "use",
                cause ? cause : PQresultErrorMessage(result), err);
}

/* Rows come one at a time, so a million jobs are not held twice. */
static int collect(struct connection *connection, const struct request *request, row_visit *visit,
                   void *context, struct drover_error *err)
{
    PQsetSingleRowMode(connection->server);
    for (int rows = 0; await_result(connection, request->seconds, err) == 0;) {
        PGresult *result = PQgetResult(connection->server);
        if (!result)
            return rows;
        if (rows >= 0)
            rows = take_result(connection, result, rows, visit, context, err);
        bool is_last = PQresultStatus(result) == PGRES_TUPLES_OK;
        if (rows >= 0 && is_last && request->wants_text && visit(context, result, err) < 0)
            rows = -1;
        PQclear(result);
        /* The rest of a query's rows may have no end. */
        if (rows < 0 && request->wants_text) {
            connection_close(connection);
            return -1;
        }
    }
    return -1;
}

int connection_run(struct connection *connection, const struct request *request, row_visit *visit,
                   void *context, struct drover_error *err)
{
    int formats[MAX_VALUES];
    for (int i = 0; i < MAX_VALUES; i++)
        formats[i] = BINARY;
    if (!connection->server)
        return fail(connection, "reach", "the connection was lost", err);
    if (!PQsendQueryParams(connection->server, request->sql, request->count, NULL, request->values,
                           request->sizes, formats, request->wants_text ? TEXT : BINARY))
        return lose(connection, PQerrorMessage(connection->server), err);
    return collect(connection, request, visit, context, err);
}

int connection_run_script(struct connection *connection, const char *sql, int seconds,
                          struct drover_error *err)
{
    if (!connection->server)
        return fail(connection, "reach", "the connection was lost", err);
    if (!PQsendQuery(connection->server, sql))
        return lose(connection, PQerrorMessage(connection->server), err);
    return collect(connection, &(struct request){ .seconds = seconds }, NULL, NULL, err) < 0 ? -1
                                                                                             : 0;
}
