/* The SDK's `query`, through a connection of its own that sees the store as at one moment. */
#ifndef DROVER_SQLITE_QUERY_H
#define DROVER_SQLITE_QUERY_H

#include <drover/store.h>

int query_run(const struct drover_services *services, const char *location,
              const struct drover_sql_query *query, struct drover_error *err);

#endif
