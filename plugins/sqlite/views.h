/* The views of the history, each over a table NAME_rows. These are the SDK's operations. */
#ifndef DROVER_SQLITE_VIEWS_H
#define DROVER_SQLITE_VIEWS_H

#include "database.h"

int views_open(const struct database *file, const struct drover_sql_view *views, int64_t *last,
               struct drover_error *err);
int views_add(const struct database *file, const struct drover_sql_view *views,
              const struct drover_sql_row *rows, struct drover_error *err);
int views_prune(const struct database *file, const struct drover_sql_view *views,
                enum drover_store_log log, const int64_t *numbers, size_t count,
                struct drover_error *err);

#endif
