/* The bodies of the messages that bring another cluster's history into this one. */
#ifndef DROVER_WIRE_IMPORT_MESSAGES_H
#define DROVER_WIRE_IMPORT_MESSAGES_H

#include "model/accounting.h"

enum {
    IMPORT_MAX_RECORDS = 500 /* in one message */
};

/*
 * Records that the sender did not find in the history, which it has read up to number `seen`. If
 * any were imported after that, these may be among them, and DROVER_ERROR_CONFLICT refuses them.
 */
struct history_import {
    int64_t seen;
    struct accountings records;
    int64_t next_job; /* the lowest id that a new job may get */
};

struct import_receipt {
    int64_t last_record; /* the number of the last in the history */
    int64_t next_job;
};

extern const struct schema history_import_schema, import_receipt_schema;

#endif
