/* The failures of an array's tasks, counted by their cause. */
#ifndef DROVER_CLI_DROVER_CAUSES_H
#define DROVER_CLI_DROVER_CAUSES_H

#include "model/accounting.h"

struct cause {
    char *reason;
    int64_t tasks;
    int64_t first_task; /* the lowest */
};

struct causes {
    ARRAY_MEMBERS(struct cause); /* the commonest first */
};

extern const struct schema cause_schema;

/* Counts the tasks of a record of failure. Past 20 causes, new ones count as "other causes". */
void causes_count(struct causes *causes, const struct accounting *record);
/* The tasks of all causes together. */
int64_t causes_total(const struct causes *causes);

#endif
