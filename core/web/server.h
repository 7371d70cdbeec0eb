/* HTTP, through libmicrohttpd. Each connection has a thread. */
#ifndef DROVER_WEB_SERVER_H
#define DROVER_WEB_SERVER_H

#include "web/assets.h"
#include "web/gate.h"
#include "web/routes.h"

/* It borrows the first three members. */
struct server {
    const struct gate *gate;
    const struct assets *assets;
    struct sources *sources;
    struct MHD_Daemon *daemon;
};

/* Takes over a socket that listens. */
int server_start(struct server *server, int listener, struct drover_error *err);
/* Returns once every thread has ended. */
void server_stop(struct server *server);

#endif
