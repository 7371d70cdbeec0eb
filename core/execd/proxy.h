/*
 * On a host that has joined, the execd listens where the master would. It vouches for each caller,
 * and then only passes bytes, so commands work alike on every host.
 */
#ifndef DROVER_EXECD_PROXY_H
#define DROVER_EXECD_PROXY_H

#include "execd/execd.h"

int proxy_start(struct execd *execd, struct drover_error *err);
/* Ends the conversations with a master that has fallen silent, so that their clients try again. */
void proxy_hang_up(struct execd *execd);
void proxy_stop(struct execd *execd);

/* Takes over a socket from a node that this host fronts, and passes it on as that node's. */
void proxy_pass_on_node(struct execd *execd, int fd, const char *node);

#endif
