/* Hosts of two sockets, each with four cores and a NUMA node of 4 GiB. */
#ifndef DROVER_TESTS_HARDWARE_H
#define DROVER_TESTS_HARDWARE_H

#include "sched/farm.h"

#define NODE_BYTES (4 * GIB)

enum {
    SOCKETS = 2,
    CORES_PER_SOCKET = 4,
    CORES = SOCKETS * CORES_PER_SOCKET
};

/* Has a host report that, and these GPUs unless NULL. Core N has the processors N and N+8. */
void hardware_report(struct farm *farm, struct host *host, const char *gpus);
void hardware_add_map(struct config *config, const char *name, const char *consumable);

#endif
