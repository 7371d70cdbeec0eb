/* Letting a client through to another host's execd, with the master kept out of the stream. */
#ifndef DROVER_MASTER_TICKETS_H
#define DROVER_MASTER_TICKETS_H

#include "master/session.h"

/*
 * Makes the pass that takes the session's caller to `host`, which is spelt as in the configuration.
 * It stays empty if they are there already. The caller clears it.
 */
int tickets_make_pass(const struct session *session, const char *host, const struct permit *permit,
                      struct pass *pass, struct drover_error *err);

#endif
