/* What qquota asks the master, and what it is told. */
#ifndef DROVER_WIRE_QUOTA_MESSAGES_H
#define DROVER_WIRE_QUOTA_MESSAGES_H

#include "model/setting.h"

/* Patterns. An empty list admits everything; but for users, only the caller. */
struct quota_query {
    struct texts users;
    struct texts projects;
    struct texts pes;
    struct texts queues;
    struct texts hosts;
    struct texts resources; /* names, not patterns */
};

/* A counter that is in use, or a limit on what each job may ask for. */
struct quota_row {
    char *set;
    char *rule; /* its name or number */
    char *resource;
    char *limit;
    char *used;              /* NULL if the resource is no consumable */
    struct settings filters; /* lists by scope; for one in braces, whose counter this is */
};

struct quota_rows {
    ARRAY_MEMBERS(struct quota_row);
};

extern const struct schema quota_query_schema, quota_row_schema;

#endif
