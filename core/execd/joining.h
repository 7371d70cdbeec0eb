/* The part of `drover join` that needs TLS, which the commands do not link. */
#ifndef DROVER_EXECD_JOINING_H
#define DROVER_EXECD_JOINING_H

#include "wire/daemon.h"

/* Trades a token for a key, and writes that, drover.conf and the master's name. */
int joining_run(struct daemon *daemon, const char *token, int64_t slots, const char *listen,
                struct drover_error *err);

#endif
