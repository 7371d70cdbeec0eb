/* Keeping the link to a master on another host alive, and with it the shepherds' leases. */
#ifndef DROVER_EXECD_PULSE_H
#define DROVER_EXECD_PULSE_H

#include "execd/execd.h"

/* Call it just before HELLO is sent on a new link. If the master falls silent, that is dropped. */
void pulse_begin(struct execd *execd);
/* For each WELCOME, before any START after it. */
void pulse_welcome(struct execd *execd);
void pulse_take_answer(struct execd *execd, const struct pulse *answer);

#endif
