/*
 * A simulation has no sensors. What only they could decide is taken to be no obstacle, and each
 * such assumption is added to a list, as a sentence for the report.
 */
#ifndef DROVER_SIMULATOR_ASSUMPTIONS_H
#define DROVER_SIMULATOR_ASSUMPTIONS_H

#include "model/cluster.h"
#include "simulator/workload.h"

/*
 * Brings every host up, with the memory that `known` gives it. Drops the queues' load thresholds,
 * and their selections where those cannot be decided.
 */
void assume_hosts(struct cluster *cluster, const struct host_rows *known,
                  struct texts *assumptions);

/* Then drops those of the jobs' hard requests and selections that can be decided nowhere. */
void assume_requests(const struct cluster *cluster, struct workload *workload,
                     struct texts *assumptions);

#endif
