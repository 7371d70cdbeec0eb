/* The way to the master: its socket on this host, TLS, or the ferry to this node's front. */
#ifndef DROVER_EXECD_LINE_H
#define DROVER_EXECD_LINE_H

#include "execd/execd.h"
#include "net/race.h"

/*
 * Opens a channel to the master. `done` is called once, perhaps before this returns. Until then
 * `*call` is what can cancel it.
 */
void line_open(struct execd *execd, struct race **call, tls_done *done, void *owner);

#endif
