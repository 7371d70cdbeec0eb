/* The key with which a host that has joined calls its master. */
#ifndef DROVER_EXECD_HOST_KEY_H
#define DROVER_EXECD_HOST_KEY_H

#include "execd/execd.h"
#include "net/call.h"

/* Reads it into the execd. One that other users can read is refused. */
int host_key_load(struct execd *execd, struct drover_error *err);
int host_key_save(const char *root, const struct bytes *key, struct drover_error *err);
/* As call_place. */
struct call *host_key_call_master(struct execd *execd, tls_done *done, void *owner) NEVER_NULL;
/* Adds to the error of such a call where the master was looked for, and any remedy. */
void host_key_explain(const struct execd *execd, struct drover_error *err);

#endif
