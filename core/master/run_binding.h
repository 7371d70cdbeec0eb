/* Telling a host which cores, NUMA nodes, ids and devices a run has there. */
#ifndef DROVER_MASTER_RUN_BINDING_H
#define DROVER_MASTER_RUN_BINDING_H

#include "wire/host_messages.h"

/* Fills in a START for one host of its allocation: the binding, the devices and the variables. */
void run_binding_add(struct start *start, const char *host);

#endif
