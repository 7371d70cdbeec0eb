/* The execd's link to the master, which it keeps trying to have. */
#ifndef DROVER_EXECD_UPLINK_H
#define DROVER_EXECD_UPLINK_H

#include "execd/execd.h"

void uplink_start(struct execd *execd);
/* Closes the link, and calls again after a pause. */
void uplink_drop(struct execd *execd);
void uplink_stop(struct execd *execd);
/* Sends a message if the master is there. What matters is sent again when it returns. */
void uplink_send(struct execd *execd, enum message_type type, const void *body);
/* The same, but together with what follows in the next moment, so that they share a commit. */
void uplink_send_soon(struct execd *execd, enum message_type type, const void *body);

#endif
