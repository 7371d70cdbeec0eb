/* What `drover report` asks the master, and what it is told. */
#ifndef DROVER_WIRE_REPORT_MESSAGES_H
#define DROVER_WIRE_REPORT_MESSAGES_H

#include "model/setting.h"

enum {
    REPORT_DEFAULT_SECONDS = 30,
    REPORT_MAX_SECONDS = 50 /* a client takes a minute's silence for a master that is gone */
};

/* Either `sql`, or else a report with all that follows it. */
struct report_query {
    int64_t seconds; /* that it may take */
    char *sql;
    char *report;
    struct texts by;         /* empty for the report's own choice */
    int64_t since;           /* of the runs that ended from then on */
    int64_t until;           /* and before then */
    struct settings filters; /* such as user=ann */
};

struct report_cell {
    int64_t type; /* enum drover_sql_type, which says which of the others counts */
    int64_t integer;
    double real; /* finite */
    char *text;
};

/* The first row of an answer names its columns. */
struct report_row {
    ARRAY_OF(struct report_cell) cells;
};

struct report_rows {
    ARRAY_MEMBERS(struct report_row);
};

extern const struct schema report_query_schema, report_row_schema;

#endif
