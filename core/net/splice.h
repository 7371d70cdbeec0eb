/* Joining two channels, so that each gets the bytes of the other as fast as it takes them. */
#ifndef DROVER_NET_SPLICE_H
#define DROVER_NET_SPLICE_H

#include <sys/queue.h>
#include <uv.h>

#include "wire/allowance.h"

LIST_HEAD(splices, splice);

enum {
    SPLICE_DESCRIPTORS = 2
};

/*
 * Takes over both channels, and sends what they have queued first. The splice stays in the list
 * until both peers are done. It takes over the ration too, and ends if its user holds too much
 * memory.
 */
void splice_open_rationed(struct splices *list, uv_loop_t *loop, struct channel first,
                          struct channel second, struct ration *ration);
/* Closes those with a peer that tcp_is_unheard. */
void splices_close_unheard(struct splices *list);
void splices_close_all(struct splices *list);

#endif
