/* How long an execd waits before it calls the master again. */
#ifndef DROVER_EXECD_BACKOFF_H
#define DROVER_EXECD_BACKOFF_H

#include <stdbool.h>
#include <stdint.h>

/* Zero it once the master has answered. */
struct backoff {
    uint64_t delay;
};

/* The milliseconds to wait after one more failure. `refusal` is its drover_error code, or 0. */
uint64_t backoff_next(struct backoff *backoff, bool is_remote, int refusal);

#endif
