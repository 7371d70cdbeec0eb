/* The way to and from other hosts' execds, which drover-bridge keeps. */
#ifndef DROVER_EXECD_DOOR_H
#define DROVER_EXECD_DOOR_H

#include "execd/execd.h"

void door_start(struct execd *execd);
/*
 * Opens it, unless the cluster has one host, and tells the master. Call it on each new link. It
 * gets a new key, which no earlier pass fits.
 */
void door_announce(struct execd *execd);
/* Takes over a client's link, and sends that through another host's door. */
void door_send_through(struct execd *execd, struct link *client, const struct pass *pass);
void door_stop(struct execd *execd);

/* Reads the permit of a pass for this host's own door. The caller clears it. */
int door_check_pass(const struct execd *execd, const struct pass *pass, struct permit *permit,
                    struct drover_error *err);

#endif
