/* A book with a clock, and short ways to work it. */
#ifndef DROVER_TESTS_LICENSE_DESK_H
#define DROVER_TESTS_LICENSE_DESK_H

#include "license/allot.h"
#include "license/reconcile.h"
#include "support/test.h"

enum {
    STALE_AFTER = 1000
};

struct desk {
    struct book book;
    int64_t now;
};

void desk_open(struct desk *desk);
struct feature *desk_count(struct desk *desk, const char *name, int64_t total);
struct feature *desk_watch(struct desk *desk, const char *name);

/* `holder` is "CLUSTER" or "CLUSTER/PROJECT". Each of these lets a millisecond pass. */
struct ticket *desk_ask(struct desk *desk, const char *holder, const char *request);
void desk_release(struct desk *desk, struct ticket *ticket);
void desk_settle(struct desk *desk);

void reading_add(struct reading *reading, const char *who, int64_t handle, int64_t seats);

#endif
