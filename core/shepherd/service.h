/* A shepherd's whole life: one run after another, for as long as the execd has more. */
#ifndef DROVER_SHEPHERD_SERVICE_H
#define DROVER_SHEPHERD_SERVICE_H

#include "shepherd/shepherd.h"

/* Serves the execd on a socket, which this owns. */
void service_run(const struct site *site, int socket);

#endif
