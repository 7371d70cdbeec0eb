/* A store in PostgreSQL, which several masters can share: it holds their lease, and fences them. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "columns.h"
#include "connection.h"
#include "query.h"
#include "views.h"

#define TEXT_OF(number) #number
#define NUMBER(macro) TEXT_OF(macro)
#define FORMAT 1

enum {
    LEASE_SECONDS = 3
};

/*
 * A commit waits for the disks of the server and its synchronous replicas, whatever the server's
 * default is now or after a reload. The sessions of a master that has vanished end soon, or else
 * they would use up the server's connections.
 */
static const char settings_sql[] =
    "SET jit = off; SET default_transaction_isolation = 'read committed';"
    "SET tcp_keepalives_idle = 5; SET tcp_keepalives_interval = 2;"
    "SELECT set_config('synchronous_commit', CASE current_setting('synchronous_commit')"
    " WHEN 'remote_apply' THEN 'remote_apply' ELSE 'on' END, false)";

/* A change of a unique column waits for KEY SHARE locks, and a change of the others does not. */
static const char schema_sql[] =
    "CREATE TABLE drover_lease (epoch bigint NOT NULL UNIQUE, beat bigint NOT NULL,"
    "                           holder text NOT NULL);"
    "INSERT INTO drover_lease VALUES (0, 0, '');"
    "CREATE TABLE drover_rows (kind bigint, key bigint, data bytea NOT NULL,"
    "                          PRIMARY KEY (kind, key));"
    "CREATE TABLE drover_blobs (digest bytea PRIMARY KEY, uses bigint NOT NULL,"
    "                           data bytea NOT NULL);"
    "CREATE TABLE drover_events (number bigint PRIMARY KEY, job bigint NOT NULL,"
    "                            data bytea NOT NULL);"
    "CREATE INDEX ON drover_events (job, number);"
    "CREATE TABLE drover_history (number bigint PRIMARY KEY, job bigint NOT NULL,"
    "                             name bytea NOT NULL, data bytea NOT NULL);"
    "CREATE INDEX ON drover_history (job, number);"
    "CREATE INDEX ON drover_history (name, number);"
    "CREATE TABLE drover_format (format bigint NOT NULL);"
    "INSERT INTO drover_format VALUES (" NUMBER(FORMAT) ")";

/*
 * One statement makes all the changes, if the epoch is still the writer's. Of those to one row only
 * the last counts, and of those to one blob their sum. Actions and logs are numbered as in the SDK.
 */
static const char commit_sql[] =
    "WITH fence AS (SELECT FROM drover_lease WHERE epoch = $1 FOR KEY SHARE),"
    "changes AS (SELECT c.* FROM fence, unnest($2::bigint[], $3::bigint[], $4::bigint[],"
    "    $5::bigint[], $6::bytea[], $7::bytea[])"
    "    WITH ORDINALITY AS c (action, kind, key, job, name, data, place)),"
    "last AS (SELECT DISTINCT ON (kind, key) action, kind, key, data FROM changes"
    "    WHERE action IN (1, 2) ORDER BY kind, key, place DESC),"
    "put AS (INSERT INTO drover_rows SELECT kind, key, data FROM last WHERE action = 1"
    "    ON CONFLICT (kind, key) DO UPDATE SET data = excluded.data),"
    "deleted AS (DELETE FROM drover_rows r USING last l"
    "    WHERE l.action = 2 AND r.kind = l.kind AND r.key = l.key),"
    "counted AS (SELECT name AS digest, sum(CASE action WHEN 3 THEN 1 ELSE -1 END) AS more,"
    "    min(place) FILTER (WHERE action = 3) AS first FROM changes WHERE action IN (3, 4)"
    "    GROUP BY name),"
    "held AS (INSERT INTO drover_blobs SELECT digest, more, data"
    "    FROM counted JOIN changes ON place = first WHERE more > 0"
    "    ON CONFLICT (digest) DO UPDATE SET uses = drover_blobs.uses + excluded.uses),"
    "lessened AS (UPDATE drover_blobs b SET uses = uses + more FROM counted c"
    "    WHERE b.digest = c.digest AND more < 0 AND uses + more > 0),"
    "dropped AS (DELETE FROM drover_blobs b USING counted c"
    "    WHERE b.digest = c.digest AND more < 0 AND uses + more <= 0),"
    "events AS (INSERT INTO drover_events SELECT key, job, data FROM changes"
    "    WHERE action = 5 AND kind = 1),"
    "history AS (INSERT INTO drover_history SELECT key, job, name, data FROM changes"
    "    WHERE action = 5 AND kind = 2)"
    "SELECT FROM fence";

/* A renewal need not wait for the disk: if it is lost, the leader's next one fails. */
static const char swap_sql[] =
    "UPDATE drover_lease SET epoch = $3, beat = $4, holder = $5 WHERE epoch = $1 AND beat = $2"
    " RETURNING CASE WHEN $1 = $3 THEN set_config('synchronous_commit', 'off', true) END";

#define READ_LOG(table, condition) \
    "SELECT number, data FROM " table " WHERE number > $1" condition " ORDER BY number LIMIT $2"

struct store {
    struct connection connection;
    int64_t epoch;
    const struct drover_sql_view *views;
};

struct reader {
    drover_store_visit *visit;
    void *context;
};

static int ask(struct store *store, const char *sql, int64_t *number, struct drover_error *err)
{
    struct request request = { .sql = sql, .seconds = LEASE_SECONDS };
    return connection_run(&store->connection, &request, row_keep_number, number, err);
}

/* Nothing is written until the tables are known to be ours. */
static int check_format(struct store *store, bool create, struct drover_error *err)
{
    const struct drover_services *core = store->connection.core;
    int64_t exists = 0;
    int64_t format = 0;
    if (ask(store, "SELECT count(to_regclass('drover_format'))", &exists, err) < 0)
        return -1;
    if (!exists && create)
        return connection_run_script(&store->connection, schema_sql, WORK_SECONDS, err);
    if (!exists)
        return core->fail(err, "its database holds no Drover store; check the URL, or restore it");
    if (ask(store, "SELECT format FROM drover_format", &format, err) < 0)
        return -1;
    if (format != FORMAT)
        return core->fail(err,
                          "its database has format %lld, and this Drover reads %d; upgrade "
                          "Drover",
                          (long long)format, FORMAT);
    return 0;
}

static void close_store(void *self)
{
    struct store *store = self;
    connection_close(&store->connection);
    free(store);
}

static int open_store(const struct drover_services *services, const char *location, bool create,
                      void **self, struct drover_error *err)
{
    struct store *store = calloc(1, sizeof *store);
    if (!store)
        return services->fail(err, "out of memory");
    store->connection.core = services;
    if (connection_open(&store->connection, location, err) < 0 ||
        connection_run_script(&store->connection, settings_sql, LEASE_SECONDS, err) < 0 ||
        check_format(store, create, err) < 0) {
        close_store(store);
        return -1;
    }
    *self = store;
    return 0;
}

static int commit(void *self, const struct drover_store_change *first, struct drover_error *err)
{
    struct store *store = self;
    const struct drover_services *core = store->connection.core;
    struct columns columns;
    int rows = columns_fill(&columns, first) < 0 ? core->fail(err, "out of memory") : 0;
    struct request request = { .sql = commit_sql, .seconds = WORK_SECONDS };
    request_add_number(&request, store->epoch);
    for (enum column column = 0; column < COLUMN_COUNT; column++)
        request_add_bytes(&request, columns.data[column], columns.sizes[column]);
    store->connection.doing = "write to";
    if (rows == 0)
        rows = connection_run(&store->connection, &request, NULL, NULL, err);
    store->connection.doing = NULL;
    columns_clear(&columns);
    if (rows == 0)
        return core->fail(err, "cannot write to its database, which another master has taken over");
    return rows < 0 ? -1 : 0;
}

static int pass_on(void *context, const PGresult *row, struct drover_error *err)
{
    const struct reader *reader = context;
    return reader->visit(reader->context, row_number(row, 0), PQgetvalue(row, 0, 1),
                         (size_t)PQgetlength(row, 0, 1), err);
}

static int read_results(struct store *store, struct request *request, struct reader reader,
                        struct drover_error *err)
{
    request->seconds = WORK_SECONDS;
    return connection_run(&store->connection, request, pass_on, &reader, err) < 0 ? -1 : 0;
}

static int read_rows(void *self, int table, int64_t from, drover_store_visit *visit, void *context,
                     struct drover_error *err)
{
    struct request request = {
        .sql = "SELECT key, data FROM drover_rows WHERE kind = $1 AND key >= $2 ORDER BY key"
    };
    request_add_number(&request, table);
    request_add_number(&request, from);
    return read_results(self, &request, (struct reader){ visit, context }, err);
}

static int read_blob(void *self, const unsigned char *digest, drover_store_visit *visit,
                     void *context, struct drover_error *err)
{
    struct request request = { .sql =
                                   "SELECT 0::bigint, data FROM drover_blobs WHERE digest = $1" };
    request_add_bytes(&request, digest, DROVER_DIGEST_SIZE);
    return read_results(self, &request, (struct reader){ visit, context }, err);
}

static int read_log(void *self, const struct drover_store_query *query, drover_store_visit *visit,
                    void *context, struct drover_error *err)
{
    bool is_events = query->log == DROVER_LOG_EVENTS;
    struct request request = { .sql = is_events ? READ_LOG("drover_events", "")
                                                : READ_LOG("drover_history", "") };
    request_add_number(&request, query->after);
    request_add_number(&request, query->limit);
    if (query->job) {
        request.sql = is_events ? READ_LOG("drover_events", " AND job = $3")
                                : READ_LOG("drover_history", " AND job = $3");
        request_add_number(&request, query->job);
    } else if (query->name && !is_events) {
        request.sql = READ_LOG("drover_history", " AND name = $3");
        request_add_bytes(&request, query->name, strlen(query->name));
    }
    return read_results(self, &request, (struct reader){ visit, context }, err);
}

static int keep_lease(void *context, const PGresult *row, struct drover_error *err)
{
    (void)err;
    struct drover_store_lease *lease = context;
    lease->epoch = row_number(row, 0);
    lease->beat = row_number(row, 1);
    snprintf(lease->holder, sizeof lease->holder, "%s", PQgetvalue(row, 0, 2));
    return 0;
}

static int read_lease(void *self, struct drover_store_lease *lease, struct drover_error *err)
{
    struct store *store = self;
    struct request request = { .sql = "SELECT epoch, beat, holder FROM drover_lease",
                               .seconds = LEASE_SECONDS };
    int rows = connection_run(&store->connection, &request, keep_lease, lease, err);
    if (rows >= 0 && rows != 1)
        return store->connection.core->fail(err, "its database is damaged: it has %d leases", rows);
    return rows < 0 ? -1 : 0;
}

static int swap_lease(void *self, const struct drover_store_lease *old,
                      const struct drover_store_lease *wanted, bool *is_swapped,
                      struct drover_error *err)
{
    struct store *store = self;
    struct request request = { .sql = swap_sql,
                               .seconds =
                                   old->epoch == wanted->epoch ? LEASE_SECONDS : WORK_SECONDS };
    request_add_number(&request, old->epoch);
    request_add_number(&request, old->beat);
    request_add_number(&request, wanted->epoch);
    request_add_number(&request, wanted->beat);
    request_add_bytes(&request, wanted->holder, strlen(wanted->holder));
    int rows = connection_run(&store->connection, &request, NULL, NULL, err);
    *is_swapped = rows > 0;
    return rows < 0 ? -1 : 0;
}

static void fence(void *self, int64_t epoch)
{
    ((struct store *)self)->epoch = epoch;
}

static int open_views(void *self, const struct drover_sql_view *first, int64_t *last,
                      struct drover_error *err)
{
    struct store *store = self;
    store->views = first;
    return views_open(&store->connection, first, last, err);
}

static int add_to_views(void *self, const struct drover_sql_row *first, struct drover_error *err)
{
    struct store *store = self;
    return views_add(&store->connection, store->views, first, err);
}

static int prune(void *self, enum drover_store_log log, const int64_t *numbers, size_t count,
                 struct drover_error *err)
{
    struct store *store = self;
    struct pruning pruning = { store->epoch, log, numbers, count };
    return views_prune(&store->connection, store->views, &pruning, err);
}

DROVER_EXPORT const struct drover_store_ops drover_plugin = {
    .head = DROVER_PLUGIN_HEAD(struct drover_store_ops, DROVER_KIND_STORE, "postgres"),
    .open = open_store,
    .close = close_store,
    .commit = commit,
    .read_rows = read_rows,
    .read_blob = read_blob,
    .read_log = read_log,
    .read_lease = read_lease,
    .swap_lease = swap_lease,
    .fence = fence,
    .open_views = open_views,
    .add_to_views = add_to_views,
    .prune = prune,
    .query = query_run,
};
