/* Unix stream sockets, at paths of any length. Descriptors are closed on exec. */
#ifndef DROVER_WIRE_SOCKET_H
#define DROVER_WIRE_SOCKET_H

#include <sys/socket.h>

#include "base/error.h"

/* A non-blocking listener that anyone who can reach `path` may connect to; or -1. */
int socket_listen(const char *path, struct drover_error *err);
/* A connected, non-blocking socket; or -1, with errno set. */
int socket_connect(const char *path);
/* Who is at the other end, as the kernel says. Returns -1 and sets errno on failure. */
int socket_peer(int fd, struct ucred *peer);

#endif
