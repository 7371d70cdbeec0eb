/* Talking to an execd: that of this host, or through it another's. */
#ifndef DROVER_LIBDROVER_REACH_H
#define DROVER_LIBDROVER_REACH_H

#include "libdrover/client.h"

/*
 * Opens a channel to the execd that a pass from the master leads to, sends a request, and waits for
 * its DONE. DROVER_ERROR_AGAIN means that nothing has been done, and a new pass may work.
 * The caller closes the channel, unless this fails.
 */
int reach_execd(const struct drover_client *client, const struct pass *pass, enum message_type type,
                const void *request, struct channel *channel, struct drover_error *err);

#endif
