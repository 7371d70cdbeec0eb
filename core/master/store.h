/* The store plugin, with records in place of bytes. One thread uses it at a time. */
#ifndef DROVER_MASTER_STORE_H
#define DROVER_MASTER_STORE_H

#include "base/record.h"
#include "loader/loader.h"

/* These values are stored, and so are fixed. */
enum table {
    TABLE_COUNTERS = 1,      /* one row */
    TABLE_CONFIG = 2,        /* by revision */
    TABLE_QUEUES = 3,        /* one row */
    TABLE_JOBS = 4,          /* by job: what was submitted */
    TABLE_TASKS = 5,         /* by job: how far it has got */
    TABLE_RUNS = 6,          /* by run */
    TABLE_TOKENS = 7,        /* by job */
    TABLE_ACCOUNTS = 8,      /* by their index in the ledger */
    TABLE_MEMORIES = 9,      /* one row: what policies have learnt */
    TABLE_RESERVATIONS = 10, /* and maintenance windows, by id */
    TABLE_KEYS = 11,         /* of hosts, by id */
    TABLE_HOST_LOG = 12,     /* the events that drained and resumed hosts, by number */
    TABLE_BROKER = 13,       /* by the broker's own keys */
    TABLE_PEERS = 14,        /* the clusters that share licences with this one, by id */
};

/* Names a script or an environment by its content. All zeroes stands for none. */
struct digest {
    unsigned char bytes[DROVER_DIGEST_SIZE];
};

struct store {
    struct plugin *plugin;
    char *location; /* it may hold a password, and is never shown */
    void *handle;   /* NULL while it is closed */
    int64_t epoch;  /* of the lease under which a shared one is written; set before opening it */
    bool has_views; /* they are open, and reach to the history's entry `viewed` */
    int64_t viewed;
    struct drover_error
        lost; /* why a read could not reach it; the code is 0 if none has failed so */
};

struct digest digest_of(const struct bytes *content);
bool digest_equal(const struct digest *a, const struct digest *b);
bool digest_is_none(const struct digest *digest);

/* Loads the plugin for that directory of a cluster's into a zeroed store, which stays closed. */
int store_init(struct store *store, const char *root, const char *name, struct drover_error *err);
/* Whether several masters can use it, so that it has a lease. */
bool store_is_shared(const struct store *store);
void store_close(struct store *store);
void store_destroy(struct store *store);
/* Opens the store, after closing it if it is open. */
int store_open(struct store *store, bool create, struct drover_error *err);

int store_commit(struct store *store, const struct drover_store_change *first,
                 struct drover_error *err);
/* Decodes each row from the key `from` on. The visitor may take things out of the record. */
typedef int store_visit(void *context, int64_t key, void *record, struct drover_error *err);
int store_read_rows(struct store *store, enum table table, int64_t from,
                    const struct schema *schema, store_visit *visit, void *context,
                    struct drover_error *err);
/* All of a table's rows, as they are stored. */
int store_read_raw_rows(struct store *store, int table, drover_store_visit *visit, void *context,
                        struct drover_error *err);

struct row_reader {
    enum table table;
    const struct schema *schema;
    store_visit *visit;
    void *context;
};

/* Decodes one such row for a row_reader, and has it visited, as store_read_rows does. */
drover_store_visit store_decode_row;
/* A blob that is missing is an error, unless the digest is none. The caller frees `*content`. */
int store_read_blob(struct store *store, const struct digest *digest, struct bytes *content,
                    struct drover_error *err);
/* The query's size is filled in here. */
int store_read_log(struct store *store, struct drover_store_query query, drover_store_visit *visit,
                   void *context, struct drover_error *err);
/* The same, decoding each entry. Returns how many there were, or -1. */
int store_read_entries(struct store *store, struct drover_store_query query,
                       const struct schema *schema, store_visit *visit, void *context,
                       struct drover_error *err);

/* Whether it has the operations that follow. */
bool store_offers_sql(const struct store *store);
/* Opens the views, unless they are open. The next two need that, and close them if they fail. */
int store_open_views(struct store *store, const struct drover_sql_view *first,
                     struct drover_error *err);
/* Adds the rows, if any, of the history's entries up to `last`. */
int store_add_to_views(struct store *store, const struct drover_sql_row *first, int64_t last,
                       struct drover_error *err);
int store_prune(struct store *store, enum drover_store_log log, const struct integers *numbers,
                struct drover_error *err);
/* This one may run on any thread, beside the others. The query's size is filled in here. */
int store_query(const struct store *store, struct drover_sql_query query, struct drover_error *err);

#endif
