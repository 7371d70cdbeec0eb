/* TCP sockets. They do not block, and are closed on exec. */
#ifndef DROVER_NET_TCP_H
#define DROVER_NET_TCP_H

#include "base/text.h"
#include "wire/address.h"

/* A listener, or -1. A name is looked up on the spot. */
int tcp_listen(const struct address *address, struct drover_error *err);
/* Sends small messages at once, and notices within about a minute that an idle peer is gone. */
void tcp_tune(int fd);
/*
 * Whether a peer has left what was sent unanswered for about a minute, which the kernel would bear
 * for a quarter of an hour. One that only does not read still answers. False for other sockets.
 */
bool tcp_is_unheard(int fd);
/* The two ends of a socket, by number. */
struct address tcp_own_address(int fd);
struct address tcp_peer_address(int fd);
/* Appends, as text, the addresses at which other hosts may find what listens on `address`. */
void tcp_list_addresses(const struct address *address, const char *host_name, struct texts *list);

#endif
