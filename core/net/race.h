/* Calling several hosts at once, of which one at most will let the caller in. */
#ifndef DROVER_NET_RACE_H
#define DROVER_NET_RACE_H

#include "net/call.h"

struct race;

/*
 * As call_place, for one or more addresses as text. Those that refuse are tried again for as long
 * as another has not answered. An error names each address.
 */
struct race *race_start(uv_loop_t *loop, const struct texts *addresses, const char *identity,
                        const struct bytes *key, tls_done *done, void *owner) NEVER_NULL;
/* Gives up, without calling `done`. Accepts NULL. */
void race_cancel(struct race *race);

#endif
