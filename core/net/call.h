/* Calling another host: looking it up, connecting, and the TLS handshake. */
#ifndef DROVER_NET_CALL_H
#define DROVER_NET_CALL_H

#include "net/tls.h"
#include "wire/address.h"

struct call;

/* Calls `done` once, from the loop. The call is gone afterwards. */
struct call *call_place(uv_loop_t *loop, const struct address *address, const char *identity,
                        const struct bytes *key, tls_done *done, void *owner) NEVER_NULL;
/* Gives up, without calling `done`. Accepts NULL. */
void call_cancel(struct call *call);

#endif
