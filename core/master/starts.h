/* Sending a run to its host. */
#ifndef DROVER_MASTER_STARTS_H
#define DROVER_MASTER_STARTS_H

#include "master/nodes.h"

/*
 * Sends START once the run is durable. The script and environment are read from the store on the
 * way, so they never stay in the master's memory.
 */
void starts_send(struct node *node, const struct run *run);

#endif
