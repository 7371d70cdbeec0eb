/* Keeping account of the assignments that runs and bookings have. */
#ifndef DROVER_MODEL_TENURE_H
#define DROVER_MODEL_TENURE_H

#include "model/cluster.h"

/*
 * With a sign of 1, enters a tenure like `times` for each assignment of an allocation, which must
 * then stay in place. With -1, takes those away again.
 */
void tenures_mark(struct cluster *cluster, const struct allocation *allocation, struct tenure times,
                  int sign);

/* Sets the host's m_topology_inuse: its m_topology, in small letters where runs have the cores. */
void tenures_show_cores(struct host *host);

#endif
