/* Joining two channels, so that each gets the bytes of the other as fast as it takes them. */
#ifndef DROVER_NET_SPLICE_H
#define DROVER_NET_SPLICE_H

#include <sys/queue.h>
#include <uv.h>

#include "wire/channel.h"

LIST_HEAD(splices, splice);

/*
 * Takes over both channels, and sends what they have queued first. The splice stays in the list
 * until both peers are done.
 */
void splice_open(struct splices *list, uv_loop_t *loop, struct channel first,
                 struct channel second);
/* Closes those with a peer that tcp_is_unheard. */
void splices_close_unheard(struct splices *list);
void splices_close_all(struct splices *list);

#endif
