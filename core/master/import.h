/* Another cluster's accounting records, on their way into the history and the ledger. */
#ifndef DROVER_MASTER_IMPORT_H
#define DROVER_MASTER_IMPORT_H

#include "master/state.h"
#include "wire/import_messages.h"

/* For apply.c: numbers and stores the records, charges their use, and moves job ids past theirs. */
void import_apply(struct state *state, struct history_import *import, int64_t now);

#endif
