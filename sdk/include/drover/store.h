/*
 * Stores keep the master's state. A store holds three things, all opaque to it:
 *
 *   rows   current state, by table and key
 *   blobs  scripts and environments, by digest, with a count of their users
 *   logs   events and history, numbered, and indexed by job; history also by the job's name
 *
 * It may also keep SQL views of the history, whose columns and rows the master supplies.
 *
 * Operations may block. They are called one at a time, but not always from the same thread.
 */
#ifndef DROVER_STORE_H
#define DROVER_STORE_H

#include <stdbool.h>

#include <drover/plugin.h>

#define DROVER_DIGEST_SIZE 32
#define DROVER_STORE_TABLES 16 /* tables of rows are numbered from 0, and below this */

enum drover_store_action {
    DROVER_STORE_PUT_ROW = 1,    /* table, key, data: adds or replaces */
    DROVER_STORE_DELETE_ROW = 2, /* table, key: the row need not exist */
    DROVER_STORE_HOLD_BLOB = 3,  /* digest, data: adds a user; the first one stores the data */
    DROVER_STORE_DROP_BLOB = 4,  /* digest: removes a user; the last one deletes the data */
    DROVER_STORE_APPEND = 5,     /* table (a log), key (the entry's number), job, name, data */
};

enum drover_store_log {
    DROVER_LOG_EVENTS = 1,
    DROVER_LOG_HISTORY = 2,
};

struct drover_store_change {
    const struct drover_store_change *next;
    enum drover_store_action action;
    int table;
    int64_t key;
    int64_t job;
    unsigned char digest[DROVER_DIGEST_SIZE];
    const void *data;
    size_t size;
    const char *name;
};

struct drover_store_query {
    uint32_t size;
    enum drover_store_log log;
    int64_t after; /* only entries with a greater number */
    int64_t job;   /* only this job's entries; 0 for all */
    int64_t limit;
    const char *name; /* in the history and with no job, only entries of this name; or NULL */
};

/* Receives one row, blob or entry, valid during the call. Returning -1 fails the operation. */
typedef int drover_store_visit(void *context, int64_t key, const void *data, size_t size,
                               struct drover_error *err);

#define DROVER_HOLDER_SIZE 256

/* Who leads, in a store that several masters share. A new store's is all zeroes. */
struct drover_store_lease {
    uint32_t size;
    int64_t epoch; /* goes up when the lease is taken */
    int64_t beat;  /* goes up with every change */
    char holder[DROVER_HOLDER_SIZE];
};

enum drover_sql_type {
    DROVER_SQL_NULL = 0,
    DROVER_SQL_INTEGER = 1,
    DROVER_SQL_REAL = 2,
    DROVER_SQL_TEXT = 3,
};

/* This and the next are kept in arrays, and never grow. Only the member of its type counts. */
struct drover_sql_value {
    enum drover_sql_type type;
    int64_t integer;
    double real;
    const char *text;
};

struct drover_sql_column {
    const char *name; /* a plain SQL identifier, like a view's */
    enum drover_sql_type type;
};

/*
 * A view's first column is `number`, that of an entry of the history, and it is searched by its
 * column `end_time`. The first view has at most one row for an entry, and the others any number.
 */
struct drover_sql_view {
    const struct drover_sql_view *next;
    const char *name;
    const struct drover_sql_column *columns;
    size_t column_count;
};

struct drover_sql_row {
    const struct drover_sql_row *next;
    const struct drover_sql_view *view;
    const struct drover_sql_value *values; /* one for each column; text is UTF-8 */
};

struct drover_sql_query {
    uint32_t size;
    const char *sql;
    const char *const *parameters; /* the texts that $1, $2 and so on stand for */
    size_t parameter_count;
    int64_t milliseconds; /* after which `is_cancelled` will be true */
    /* Receives the names of the columns, and then each row. Returning -1 fails the query. */
    int (*visit)(void *context, const struct drover_sql_value *values, size_t count,
                 struct drover_error *err);
    /* To be asked several times a second. Once it is true, the query fails. */
    bool (*is_cancelled)(void *context);
    void *context;
};

/* The operations up to `read_log` are required. */
struct drover_store_ops {
    struct drover_plugin_head head;
    /*
     * Opens the store at `location`. One that is missing is an error unless `create` is set. One
     * that is damaged, or of a newer format, is refused and left untouched.
     */
    int (*open)(const struct drover_services *services, const char *location, bool create,
                void **store, struct drover_error *err);
    void (*close)(void *store);
    /*
     * Makes all the changes, in order, or none. Success means that they, and all that could be read
     * before, survive a power cut. After a failure the outcome is in doubt until the store has been
     * opened again.
     */
    int (*commit)(void *store, const struct drover_store_change *first, struct drover_error *err);
    /* Visits a table's rows from the key `from` on, in order. */
    int (*read_rows)(void *store, int table, int64_t from, drover_store_visit *visit, void *context,
                     struct drover_error *err);
    /* Visits a blob, if it exists. */
    int (*read_blob)(void *store, const unsigned char *digest, drover_store_visit *visit,
                     void *context, struct drover_error *err);
    /* Visits a log's entries in order. */
    int (*read_log)(void *store, const struct drover_store_query *query, drover_store_visit *visit,
                    void *context, struct drover_error *err);

    /*
     * A store that masters can share has all of these, and can be open several times at once. If it
     * cannot be reached, `open` fails with DROVER_ERROR_UNREACHABLE. The first two give up within
     * seconds.
     */
    int (*read_lease)(void *store, struct drover_store_lease *lease, struct drover_error *err);
    /* Replaces the lease if its epoch and beat are still the old ones. A new epoch is durable. */
    int (*swap_lease)(void *store, const struct drover_store_lease *old,
                      const struct drover_store_lease *wanted, bool *is_swapped,
                      struct drover_error *err);
    /* From now on a commit fails, and changes nothing, unless the lease has this epoch. */
    void (*fence)(void *store, int64_t epoch);

    /*
     * A store that offers reports and retention has all of these. The first comes before the next
     * two. It makes the views that are missing, keeps `first` until `close`, and gives the highest
     * number in that view, or 0.
     */
    int (*open_views)(void *store, const struct drover_sql_view *first, int64_t *last,
                      struct drover_error *err);
    /* Adds all the rows or none. A power cut may undo that, until the next commit. */
    int (*add_to_views)(void *store, const struct drover_sql_row *first, struct drover_error *err);
    /* Deletes entries of a log, with their rows in the views. It is fenced as a commit is. */
    int (*prune)(void *store, enum drover_store_log log, const int64_t *numbers, size_t count,
                 struct drover_error *err);
    /*
     * Runs one SQL statement, and refuses any that could change something. It is called on a thread
     * of its own, beside the other operations, and must not hold them up.
     */
    int (*query)(const struct drover_services *services, const char *location,
                 const struct drover_sql_query *query, struct drover_error *err);
};

#endif
