/* A connection to PostgreSQL that never waits without end, and never shows its password. */
#ifndef DROVER_POSTGRES_CONNECTION_H
#define DROVER_POSTGRES_CONNECTION_H

#include <libpq-fe.h>

#include <drover/store.h>

enum {
    MAX_VALUES = 8,
    WORK_SECONDS = 30
};

struct connection {
    const struct drover_services *core;
    const char *doing; /* optional: the verb of "cannot use its database" in errors */
    PGconn *server;    /* NULL once it is broken; it is never opened again */
    /* Optional. Once it is true, the connection is broken off. */
    bool (*is_cancelled)(void *context);
    void *context;
};

/* A statement, and its values in PostgreSQL's binary forms. */
struct request {
    const char *sql;
    int seconds;     /* of silence, after which the connection counts as broken */
    bool wants_text; /* its rows come as text, and the last visit has only their columns */
    int count;
    const char *values[MAX_VALUES];
    int sizes[MAX_VALUES];
    uint64_t numbers[MAX_VALUES]; /* what some of the values point to */
};

/* Receives one row, valid during the call. */
typedef int row_visit(void *context, const PGresult *row, struct drover_error *err);

int connection_open(struct connection *connection, const char *url, struct drover_error *err);
void connection_close(struct connection *connection);

/* Each adds the next value. The request borrows the bytes. */
void request_add_number(struct request *request, int64_t number);
void request_add_bytes(struct request *request, const void *data, size_t size);

/*
 * Runs a request as one transaction, and returns its number of rows or -1. `visit` may be NULL.
 * The server needs nothing more from this process to end it, so a frozen master holds no lock.
 */
int connection_run(struct connection *connection, const struct request *request, row_visit *visit,
                   void *context, struct drover_error *err);
/* The same for several statements with no values and no rows. */
int connection_run_script(struct connection *connection, const char *sql, int seconds,
                          struct drover_error *err);

/* A column of type bigint. */
int64_t row_number(const PGresult *row, int column);
/* Puts the first column, which is one, in its context, an int64_t. */
row_visit row_keep_number;

#endif
