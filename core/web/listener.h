/* The server's socket. */
#ifndef DROVER_WEB_LISTENER_H
#define DROVER_WEB_LISTENER_H

#include "wire/address.h"

/*
 * Gives a socket that listens, or -1. It refuses all but loopback unless `is_guarded`, and fills
 * in a port that is 0.
 */
int listener_open(struct address *address, bool is_guarded, struct drover_error *err);

#endif
