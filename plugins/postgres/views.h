/* The views of the history, each over a table drover_NAME. These are the SDK's operations. */
#ifndef DROVER_POSTGRES_VIEWS_H
#define DROVER_POSTGRES_VIEWS_H

#include "connection.h"

struct pruning {
    int64_t epoch; /* of the lease that the writer holds */
    enum drover_store_log log;
    const int64_t *numbers;
    size_t count;
};

int views_open(struct connection *connection, const struct drover_sql_view *views, int64_t *last,
               struct drover_error *err);
int views_add(struct connection *connection, const struct drover_sql_view *views,
              const struct drover_sql_row *rows, struct drover_error *err);
int views_prune(struct connection *connection, const struct drover_sql_view *views,
                const struct pruning *pruning, struct drover_error *err);

#endif
