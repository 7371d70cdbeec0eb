/* Accepting TLS connections. Whoever has no key costs a socket for some seconds, and no more. */
#ifndef DROVER_NET_PORTER_H
#define DROVER_NET_PORTER_H

#include "net/tls.h"

struct porter;

/* Takes over a listening socket. `admitted` is called only for handshakes that succeed. */
struct porter *porter_open(uv_loop_t *loop, int fd, tls_find_key *find_key, tls_done *admitted,
                           void *owner) NEVER_NULL;
/* How many callers with a key are away, and so may all come at once. */
typedef size_t porter_count_absent(void *owner);
/* Lets that many more handshakes go on together, so that a farm's return crowds none of it out. */
void porter_expect(struct porter *porter, porter_count_absent *count_absent);
/* Turns all callers away for that reason from now on, or with TLS_WELCOME no longer. Accepts NULL.
 */
void porter_refuse(struct porter *porter, enum tls_refusal refusal);
/* Accepts NULL. */
void porter_close(struct porter *porter);

#endif
