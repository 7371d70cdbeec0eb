/*
 * The execd's links to drover-ferry. On a front it keeps one ferry going to each node that runs no
 * daemon. On such a node it has been started by one, and ends with it.
 */
#ifndef DROVER_EXECD_FERRIES_H
#define DROVER_EXECD_FERRIES_H

#include "execd/execd.h"

/* On a front. */

/* Starts and ends ferries to match the master's latest welcome. */
void ferries_follow_settings(struct execd *execd);
/* Takes over a visitor's socket, and has it carried to the node that its permit is for. */
void ferries_send_to_node(const struct execd *execd, int fd, const struct permit *permit);

/* On a node. */

/* Takes over the socket that the ferry has left at HELPER_CHANNEL_FD. */
void ferries_meet_front(struct execd *execd);
/* Takes over a socket, and has it carried to the front. */
void ferries_send_to_front(const struct execd *execd, int fd, const struct crossing *crossing);

void ferries_stop(struct execd *execd);

#endif
