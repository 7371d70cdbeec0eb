/*
 * Stores keep the master's state. A store holds three things, all opaque to it:
 *
 *   rows   current state, by table and key
 *   blobs  scripts and environments, by digest, with a count of their users
 *   logs   events and history, numbered, and indexed by job; history also by the job's name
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
};

#endif
