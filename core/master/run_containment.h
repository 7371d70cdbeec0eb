/* Works out how a run is to be contained, from its requests and its host's settings. */
#ifndef DROVER_MASTER_RUN_CONTAINMENT_H
#define DROVER_MASTER_RUN_CONTAINMENT_H

#include "model/cluster.h"
#include "wire/host_messages.h"

/* Fills in `containment` and `keeping`. The job, the allocation and the limits must be there. */
void run_containment_add(struct start *start, const struct host *host);

#endif
