/* Calling the masters with the key of a host that has joined. */
#ifndef DROVER_EXECD_HOST_KEY_H
#define DROVER_EXECD_HOST_KEY_H

#include "execd/execd.h"
#include "net/race.h"

/* Calls them all, and so finds the one that leads. As race_start. */
struct race *host_key_call_master(struct execd *execd, tls_done *done, void *owner) NEVER_NULL;
/* Adds any remedy to the error of such a call. */
void host_key_explain(const struct execd *execd, struct drover_error *err);

#endif
