/* Connections to the execd's own socket: shepherds that come back, qrsh, and `drover status`. */
#ifndef DROVER_EXECD_VISITORS_H
#define DROVER_EXECD_VISITORS_H

#include "execd/execd.h"

int visitors_start(struct execd *execd, struct drover_error *err);
/* Takes over a socket that drover-bridge has joined to a client on another host. */
void visitors_admit(struct execd *execd, int fd, const struct permit *permit);
void visitors_stop(struct execd *execd);

/* Takes over a socket from one of this host's nodes, and sends it where its pass leads. */
void visitors_send_on(struct execd *execd, int fd, const struct pass *pass);

#endif
