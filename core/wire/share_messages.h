/* The bodies of the messages about shares. */
#ifndef DROVER_WIRE_SHARE_MESSAGES_H
#define DROVER_WIRE_SHARE_MESSAGES_H

#include "base/record.h"

/* One node of one policy's tree. The fractions are of the whole scope. */
struct share_row {
    char *policy;
    char *scope;
    char *path;
    int64_t shares;
    double target; /* by shares alone, if every node had jobs */
    double actual; /* of the usage */
    double due;    /* now, among the nodes that have jobs */
    double usage;
    int64_t running_slots;
    int64_t ready_jobs;
    int64_t rank; /* of a leaf, from 1 for the first in turn; or 0 */
};

extern const struct schema share_row_schema;

#endif
