/* What droverd and drover-execd have in common. */
#ifndef DROVER_WIRE_DAEMON_H
#define DROVER_WIRE_DAEMON_H

#include <uv.h>

#include "base/error.h"
#include "wire/readiness.h"

struct daemon {
    uv_loop_t loop;
    char *root;
    char *host;
    int64_t start_time;
    int64_t descriptor_limit; /* as it was before the daemon raised it */
    int ready_fd;
    int lock_fd;
    uv_signal_t signals[2];
    void (*stop)(struct daemon *daemon);
};

/*
 * Finds the cluster, and takes the lock at `lock_name` in it that keeps a second daemon out.
 * `ready_fd` may be -1. `stop` is called once on SIGTERM or SIGINT, and closes the daemon's
 * handles.
 */
int daemon_open(struct daemon *daemon, const char *lock_name, int ready_fd,
                void (*stop)(struct daemon *daemon), struct drover_error *err);
/* Tells whoever started the daemon that it serves, and runs the loop until it runs out. */
void daemon_run(struct daemon *daemon);
/* Stops it as a signal would, unless it is stopping already. */
void daemon_quit(struct daemon *daemon);
/* Frees everything, even after a failed open. Reports `err` unless that is NULL. */
int daemon_close(struct daemon *daemon, const struct drover_error *err);

#endif
