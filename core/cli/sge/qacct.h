/* qacct's parts: qacct.c chooses the records, and the others print them. */
#ifndef DROVER_CLI_SGE_QACCT_H
#define DROVER_CLI_SGE_QACCT_H

#include "base/map.h"
#include "cli/cli.h"

/* What records can be chosen and summed by, in the order of the columns. */
enum dimension {
    BY_HOST,
    BY_QUEUE,
    BY_GROUP,
    BY_OWNER,
    BY_PROJECT,
    BY_DEPARTMENT,
    BY_PE,
    BY_SLOTS,
    BY_ACCOUNT,
    BY_RESERVATION,
    DIMENSION_COUNT,
};

/* A zeroed summary is empty. */
struct summary {
    bool by[DIMENSION_COUNT];
    struct map totals;
};

/* The caller frees the result. */
char *accounting_value(const struct accounting *record, enum dimension dimension) NEVER_NULL;
/* Prints a record as qacct -j does, for one of its tasks. */
void accounting_print(const struct accounting *record, int64_t task);

void summary_add(struct summary *summary, const struct accounting *record);
void summary_print(const struct summary *summary, bool json);
void summary_clear(struct summary *summary);

#endif
