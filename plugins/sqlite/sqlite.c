/* The default store: one SQLite file, with a write-ahead log that is synced at every commit. */
#include <fcntl.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "appends.h"
#include "database.h"
#include "gathering.h"
#include "query.h"
#include "views.h"

#define TEXT_OF(number) #number
#define NUMBER(macro) TEXT_OF(macro)

#define APPLICATION_ID 1146246738 /* "DRVR" */
#define FORMAT 1

/* Only blobs may hold secrets, so only their pages are worth the writing of zeroes. */
#define WIPE_FREE_PAGES "PRAGMA secure_delete = ON"
#define SPARE_FREE_PAGES "PRAGMA secure_delete = FAST"

enum {
    SQL_SIZE = 256
};

/*
 * The log grows for as long as a query reads, and the limit gives that room back. The cache holds a
 * large commit; the kernel keeps the rest.
 */
static const char settings_sql[] =
    "PRAGMA page_size = 1024; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
    "PRAGMA journal_size_limit = 67108864; PRAGMA cache_size = -1024;" SPARE_FREE_PAGES;

/* Uses are counted apart from the blobs so that counting does not rewrite a large one. */
static const char schema_sql[] =
    "CREATE TABLE blobs (digest BLOB PRIMARY KEY, data BLOB NOT NULL);"
    "CREATE TABLE blob_uses (digest BLOB PRIMARY KEY, uses INTEGER NOT NULL) WITHOUT ROWID;"
    "CREATE TABLE events (number INTEGER PRIMARY KEY, job INTEGER NOT NULL, data BLOB NOT NULL);"
    "CREATE INDEX events_by_job ON events (job);"
    "CREATE TABLE history (number INTEGER PRIMARY KEY, job INTEGER NOT NULL, data BLOB NOT NULL,"
    "                      name BLOB);"
    "CREATE INDEX history_by_name ON history (name);"
    "CREATE INDEX history_by_job ON history (job);"
    "PRAGMA application_id = " NUMBER(APPLICATION_ID) ";";
static const char format_sql[] = "PRAGMA user_version = " NUMBER(FORMAT);

/* Each table of rows is one of SQLite's, so that its newest row is an append, which is cheapest. */
static const char rows_sql[] = "CREATE TABLE rows_%d (key INTEGER PRIMARY KEY, data BLOB NOT NULL)";

enum statement {
    PUT_ROW, /* the first three exist once for each table */
    DELETE_ROW,
    READ_ROWS,
    BEGIN,
    COMMIT,
    ADD_USE,
    FIRST_USE,
    REMOVE_USE,
    LAST_USE,
    PUT_BLOB,
    DELETE_BLOB,
    READ_BLOB,
    READ_EVENTS,
    READ_JOB_EVENTS,
    READ_HISTORY,
    READ_JOB_HISTORY,
    READ_NAME_HISTORY,
    STATEMENT_COUNT,
};

/* Every statement numbers its parameters alike, so that one function can bind them. */
enum parameter {
    KEY = 1,
    JOB, /* or, for gathered changes, their count */
    DIGEST,
    DATA,
    NAME,
    LIMIT
};

#define READ_LOG(table, condition) \
    "SELECT number, data FROM " table " WHERE number > ?1" condition " ORDER BY number LIMIT ?6"

static const char *const statement_sql[STATEMENT_COUNT] = {
    [BEGIN] = "BEGIN IMMEDIATE",
    [COMMIT] = "COMMIT",
    [PUT_ROW] = "INSERT OR REPLACE INTO rows_# VALUES (?1, ?4)",
    [DELETE_ROW] = "DELETE FROM rows_# WHERE key BETWEEN ?1 AND ?1 + (?2 - 1)",
    [READ_ROWS] = "SELECT key, data FROM rows_# WHERE key >= ?1 ORDER BY key",
    [ADD_USE] = "UPDATE blob_uses SET uses = uses + ?2 WHERE digest = ?3",
    [FIRST_USE] = "INSERT INTO blob_uses VALUES (?3, ?2)",
    [REMOVE_USE] = "UPDATE blob_uses SET uses = uses - ?2 WHERE digest = ?3 AND uses > ?2",
    [LAST_USE] = "DELETE FROM blob_uses WHERE digest = ?3",
    [PUT_BLOB] = "INSERT INTO blobs VALUES (?3, ?4)",
    [DELETE_BLOB] = "DELETE FROM blobs WHERE digest = ?3",
    [READ_BLOB] = "SELECT 0, data FROM blobs WHERE digest = ?3",
    [READ_EVENTS] = READ_LOG("events", ""),
    [READ_JOB_EVENTS] = READ_LOG("events", " AND job = ?2"),
    [READ_HISTORY] = READ_LOG("history", ""),
    [READ_JOB_HISTORY] = READ_LOG("history", " AND job = ?2"),
    [READ_NAME_HISTORY] = READ_LOG("history", " AND name = ?5"),
};

struct store {
    struct database file;
    const struct drover_sql_view *views;
    sqlite3_stmt *statements[DROVER_STORE_TABLES][STATEMENT_COUNT]; /* each made at its first use */
    struct appends events;
    struct appends history;
    bool settled; /* all that was in the log at opening has been written and synced again */
};

static int read_pragma(const struct store *store, const char *sql, int *value)
{
    sqlite3_stmt *statement;
    if (sqlite3_prepare_v2(store->file.db, sql, -1, &statement, NULL) != SQLITE_OK)
        return -1;
    int status = sqlite3_step(statement) == SQLITE_ROW ? 0 : -1;
    *value = sqlite3_column_int(statement, 0);
    sqlite3_finalize(statement);
    return status;
}

static int create_schema(const struct store *store)
{
    int status = database_execute(&store->file, "BEGIN");
    for (int table = 0; status == 0 && table < DROVER_STORE_TABLES; table++) {
        char sql[SQL_SIZE];
        snprintf(sql, sizeof sql, rows_sql, table);
        status = database_execute(&store->file, sql);
    }
    if (status < 0 || database_execute(&store->file, schema_sql) < 0 ||
        database_execute(&store->file, format_sql) < 0)
        return -1;
    return database_execute(&store->file, "COMMIT");
}

/* Nothing is written until the file is known to be ours. */
static int check_format(struct store *store, bool create, struct drover_error *err)
{
    int application;
    int format;
    int schema_changes;
    if (read_pragma(store, "PRAGMA application_id", &application) < 0 ||
        read_pragma(store, "PRAGMA user_version", &format) < 0 ||
        read_pragma(store, "PRAGMA schema_version", &schema_changes) < 0)
        return database_fail(&store->file, "read", err);

    bool is_new = create && schema_changes == 0;
    if (!is_new && application != APPLICATION_ID)
        return store->file.core->fail(err, "%s is not a Drover store; restore it from a copy",
                                      store->file.path);
    if (!is_new && format != FORMAT)
        return store->file.core->fail(err,
                                      "%s has format %d, and this Drover reads %d; upgrade Drover",
                                      store->file.path, format, FORMAT);
    if (database_execute(&store->file, settings_sql) < 0 || (is_new && create_schema(store) < 0))
        return database_fail(&store->file, "set up", err);
    return 0;
}

static int connect_to_file(struct store *store, const char *location, bool create,
                           struct drover_error *err)
{
    if (database_open(&store->file, location, create, err) < 0 ||
        check_format(store, create, err) < 0)
        return -1;
    sqlite3_db_config(store->file.db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    return 0;
}

static void close_store(void *self)
{
    struct store *store = self;
    for (size_t table = 0; table < DROVER_STORE_TABLES; table++)
        for (size_t i = 0; i < STATEMENT_COUNT; i++)
            sqlite3_finalize(store->statements[table][i]);
    appends_clear(&store->events);
    appends_clear(&store->history);
    database_close(&store->file);
    free(store);
}

static int open_store(const struct drover_services *services, const char *location, bool create,
                      void **self, struct drover_error *err)
{
    /* Its statistics take a lock for every allocation. Once it is in use, this changes nothing. */
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    struct store *store = calloc(1, sizeof *store);
    if (!store)
        return services->fail(err, "out of memory");
    store->file.core = services;
    store->events.log = DROVER_LOG_EVENTS;
    store->history.log = DROVER_LOG_HISTORY;
    if (connect_to_file(store, location, create, err) < 0) {
        close_store(store);
        return -1;
    }
    *self = store;
    return 0;
}

/* A "#" in a statement stands for the number of its table. NULL on failure. */
static sqlite3_stmt *prepare(struct store *store, enum statement which, int table)
{
    const char *pattern = statement_sql[which];
    const char *mark = strchr(pattern, '#');
    if (mark && (table < 0 || table >= DROVER_STORE_TABLES))
        return NULL;
    sqlite3_stmt **statement = &store->statements[mark ? table : 0][which];
    if (*statement)
        return *statement;
    char sql[SQL_SIZE];
    if (mark)
        snprintf(sql, sizeof sql, "%.*s%d%s", (int)(mark - pattern), pattern, table, mark + 1);
    sqlite3_prepare_v3(store->file.db, mark ? sql : pattern, -1, SQLITE_PREPARE_PERSISTENT,
                       statement, NULL);
    return *statement;
}

/* Parameters that a statement does not use are ignored. NULL on failure. */
static sqlite3_stmt *bind(struct store *store, enum statement which,
                          const struct drover_store_change *values)
{
    sqlite3_stmt *statement = prepare(store, which, values->table);
    int count = sqlite3_bind_parameter_count(statement);
    if (count >= KEY)
        sqlite3_bind_int64(statement, KEY, values->key);
    if (count >= JOB)
        sqlite3_bind_int64(statement, JOB, values->job);
    if (count >= DIGEST)
        sqlite3_bind_blob(statement, DIGEST, values->digest, DROVER_DIGEST_SIZE, SQLITE_STATIC);
    if (count >= DATA)
        sqlite3_bind_blob64(statement, DATA, values->size ? values->data : "", values->size,
                            SQLITE_STATIC);
    if (count >= NAME)
        sqlite3_bind_blob64(statement, NAME, values->name, values->name ? strlen(values->name) : 0,
                            SQLITE_STATIC);
    return statement;
}

/* Returns the number of rows changed, or -1. */
static int run(struct store *store, enum statement which, const struct drover_store_change *values)
{
    sqlite3_stmt *statement = bind(store, which, values);
    if (!statement)
        return -1;
    int result = sqlite3_step(statement);
    sqlite3_reset(statement);
    return result == SQLITE_DONE ? sqlite3_changes(store->file.db) : -1;
}

static int hold_blob(struct store *store, const struct drover_store_change *change)
{
    int changed = run(store, ADD_USE, change);
    if (changed != 0)
        return changed;
    return run(store, FIRST_USE, change) < 0 ? -1 : run(store, PUT_BLOB, change);
}

static int drop_blob(struct store *store, const struct drover_store_change *change)
{
    int changed = run(store, REMOVE_USE, change);
    if (changed != 0)
        return changed;
    if (run(store, LAST_USE, change) < 0 || database_execute(&store->file, WIPE_FREE_PAGES) < 0 ||
        run(store, DELETE_BLOB, change) < 0)
        return -1;
    return database_execute(&store->file, SPARE_FREE_PAGES);
}

static int make_change(void *store, const struct gathered *gathered)
{
    struct drover_store_change values = gathered->change;
    const struct drover_store_change *change = &values;
    values.job = gathered->count;
    switch (change->action) {
    case DROVER_STORE_PUT_ROW:
        return run(store, PUT_ROW, change);
    case DROVER_STORE_DELETE_ROW:
        return run(store, DELETE_ROW, change);
    case DROVER_STORE_HOLD_BLOB:
        return hold_blob(store, change);
    default:
        return drop_blob(store, change);
    }
}

/*
 * After a failed sync Linux keeps the pages, but no longer counts them as unwritten. The log found
 * at opening may thus be readable and yet not on disk, until a checkpoint writes it afresh.
 */
static int settle(struct store *store)
{
    if (!store->settled)
        store->settled = sqlite3_wal_checkpoint_v2(store->file.db, NULL, SQLITE_CHECKPOINT_RESTART,
                                                   NULL, NULL) == SQLITE_OK;
    return store->settled ? 0 : -1;
}

static int make_changes(struct store *store, const struct drover_store_change *first)
{
    struct gathering gathering = { .make = make_change, .context = store };
    store->events.count = 0;
    store->history.count = 0;
    int status = 0;
    for (const struct drover_store_change *change = first; change && status >= 0;
         change = change->next) {
        struct appends *log = change->table == DROVER_LOG_EVENTS ? &store->events : &store->history;
        status = change->action == DROVER_STORE_APPEND ? appends_add(log, &store->file, change)
                                                       : gathering_add(&gathering, change);
    }
    if (status < 0 || gathering_finish(&gathering) < 0 ||
        appends_finish(&store->events, &store->file) < 0)
        return -1;
    return appends_finish(&store->history, &store->file);
}

static int commit(void *self, const struct drover_store_change *first, struct drover_error *err)
{
    static const struct drover_store_change no_values;
    struct store *store = self;
    if (settle(store) == 0 && run(store, BEGIN, &no_values) >= 0 &&
        make_changes(store, first) == 0 && run(store, COMMIT, &no_values) >= 0)
        return 0;
    database_fail(&store->file, "write", err);
    if (!sqlite3_get_autocommit(store->file.db))
        database_execute(&store->file, "ROLLBACK");
    return -1;
}

static int visit_results(const struct store *store, sqlite3_stmt *statement,
                         drover_store_visit *visit, void *context, struct drover_error *err)
{
    if (!statement)
        return database_fail(&store->file, "read", err);
    int status = 0;
    int result = SQLITE_DONE;
    while (status == 0 && (result = sqlite3_step(statement)) == SQLITE_ROW) {
        const void *data = sqlite3_column_blob(statement, 1);
        size_t size = (size_t)sqlite3_column_bytes(statement, 1);
        status = visit(context, sqlite3_column_int64(statement, 0), data, size, err);
    }
    if (status == 0 && result != SQLITE_DONE)
        status = database_fail(&store->file, "read", err);
    sqlite3_reset(statement);
    return status;
}

static int read_rows(void *self, int table, int64_t from, drover_store_visit *visit, void *context,
                     struct drover_error *err)
{
    struct drover_store_change values = { .table = table, .key = from };
    return visit_results(self, bind(self, READ_ROWS, &values), visit, context, err);
}

static int read_blob(void *self, const unsigned char *digest, drover_store_visit *visit,
                     void *context, struct drover_error *err)
{
    struct drover_store_change values = { 0 };
    memcpy(values.digest, digest, DROVER_DIGEST_SIZE);
    return visit_results(self, bind(self, READ_BLOB, &values), visit, context, err);
}

static int read_log(void *self, const struct drover_store_query *query, drover_store_visit *visit,
                    void *context, struct drover_error *err)
{
    enum statement which = query->name ? READ_NAME_HISTORY : READ_HISTORY;
    if (query->log == DROVER_LOG_EVENTS)
        which = query->job ? READ_JOB_EVENTS : READ_EVENTS;
    else if (query->job)
        which = READ_JOB_HISTORY;
    struct drover_store_change values = { .key = query->after,
                                          .job = query->job,
                                          .name = query->name };
    sqlite3_stmt *statement = bind(self, which, &values);
    if (statement)
        sqlite3_bind_int64(statement, LIMIT, query->limit);
    return visit_results(self, statement, visit, context, err);
}

/* The views are written with no sync, so a failure leaves the log as doubtful as at opening. */
static int note_failure(struct store *store, int status)
{
    store->settled = store->settled && status == 0;
    return status;
}

static int open_views(void *self, const struct drover_sql_view *first, int64_t *last,
                      struct drover_error *err)
{
    struct store *store = self;
    store->views = first;
    if (settle(store) < 0)
        return database_fail(&store->file, "write", err);
    return note_failure(store, views_open(&store->file, first, last, err));
}

static int add_to_views(void *self, const struct drover_sql_row *first, struct drover_error *err)
{
    struct store *store = self;
    return note_failure(store, views_add(&store->file, store->views, first, err));
}

static int prune(void *self, enum drover_store_log log, const int64_t *numbers, size_t count,
                 struct drover_error *err)
{
    struct store *store = self;
    return note_failure(store, views_prune(&store->file, store->views, log, numbers, count, err));
}

DROVER_EXPORT const struct drover_store_ops drover_plugin = {
    .head = DROVER_PLUGIN_HEAD(struct drover_store_ops, DROVER_KIND_STORE, "sqlite"),
    .open = open_store,
    .close = close_store,
    .commit = commit,
    .read_rows = read_rows,
    .read_blob = read_blob,
    .read_log = read_log,
    .open_views = open_views,
    .add_to_views = add_to_views,
    .prune = prune,
    .query = query_run,
};
