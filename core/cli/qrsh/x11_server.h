/* The user's X server: where it is, and the cookie that it wants. */
#ifndef DROVER_CLI_QRSH_X11_SERVER_H
#define DROVER_CLI_QRSH_X11_SERVER_H

#include <netinet/in.h>
#include <sys/un.h>

#include "base/buffer.h"
#include "base/error.h"

struct x11_server {
    union {
        struct sockaddr any;
        struct sockaddr_un local;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } address;
    socklen_t address_size;
    int64_t screen;
    struct bytes cookie; /* empty if the user's authority file has none for it */
};

/* Reads "[HOST]:NUMBER[.SCREEN]", and makes sure that something listens there. */
int x11_server_find(const char *display, struct x11_server *server, struct drover_error *err);
/* A non-blocking socket, which may still be connecting; or -1, with errno set. */
int x11_server_connect(const struct x11_server *server);
void x11_server_clear(struct x11_server *server);

#endif
