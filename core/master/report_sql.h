/* The reports of `drover report`, as SQL that every store understands. */
#ifndef DROVER_MASTER_REPORT_SQL_H
#define DROVER_MASTER_REPORT_SQL_H

#include "base/error.h"
#include "wire/report_messages.h"

/* Users' text is only ever in the parameters. */
struct statement {
    struct buffer sql;
    struct texts parameters;
};

/* Fills a zeroed statement, which the caller clears even after a failure. */
int report_sql(const struct report_query *query, struct statement *statement,
               struct drover_error *err);
void statement_clear(struct statement *statement);

#endif
