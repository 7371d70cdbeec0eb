/* With `reprioritize`, the running tasks of each host get nice values by their tickets. */
#ifndef DROVER_MASTER_REPRIORITIZE_H
#define DROVER_MASTER_REPRIORITIZE_H

#include <stdbool.h>
#include <stdint.h>

#include "model/nice.h"

struct master;

/* The settings, as read from one revision of the configuration. It starts zeroed. */
struct reprioritizing {
    bool is_read;
    int64_t revision;
    int64_t interval; /* 0 while it is off */
    struct nice_range range;
    int64_t due; /* on the monotonic clock */
};

/* Sends the values if that is due. Returns the milliseconds until the next round, or INT64_MAX. */
int64_t reprioritize_work(struct master *master, int64_t now);

#endif
