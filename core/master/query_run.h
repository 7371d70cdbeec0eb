/* One SQL query, on a thread of its own. */
#ifndef DROVER_MASTER_QUERY_RUN_H
#define DROVER_MASTER_QUERY_RUN_H

#include <stdatomic.h>
#include <uv.h>

#include "master/report_sql.h"
#include "master/store.h"

struct query_run {
    /* The caller sets these first. */
    const struct store *store;
    struct statement statement;
    int64_t seconds;  /* that it was given */
    int64_t deadline; /* on the monotonic clock */
    uv_async_t *ended;

    atomic_bool is_cancelled; /* the loop may set this at any time */
    atomic_bool has_ended;
    uv_thread_t thread;

    /* The thread's, until it has been joined. */
    ARRAY_OF(struct buffer) chunks; /* of whole REPORT_ROW frames */
    int64_t rows;
    size_t size;
    int status;
    struct drover_error error;
};

/* Starts the thread. It sets `has_ended` and signals `ended`, and then the caller joins it. */
int query_run_start(struct query_run *run, struct drover_error *err);
void query_run_clear(struct query_run *run);

#endif
