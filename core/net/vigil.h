/* Waiting once for a descriptor, with a deadline. */
#ifndef DROVER_NET_VIGIL_H
#define DROVER_NET_VIGIL_H

#include <stdbool.h>
#include <uv.h>

struct vigil;

/* The vigil is gone by the time of this call, so the descriptor may be closed or watched anew. */
typedef void vigil_over(void *owner, bool timed_out);

/* `events` are libuv's, and `deadline` is on the monotonic clock. */
struct vigil *vigil_keep(uv_loop_t *loop, int fd, int events, int64_t deadline, vigil_over *over,
                         void *owner);
/* Ends it without the call. Accepts NULL. */
void vigil_cancel(struct vigil *vigil);

#endif
