/* The SDK's `query`, in a session of its own whose one transaction is never committed. */
#ifndef DROVER_POSTGRES_QUERY_H
#define DROVER_POSTGRES_QUERY_H

#include <drover/store.h>

int query_run(const struct drover_services *services, const char *location,
              const struct drover_sql_query *query, struct drover_error *err);

#endif
