/*
 * A run that the master may start again elsewhere holds a lease, which each contact between its
 * host and the master renews. The shepherd kills the run when that is over, whatever the execd
 * does.
 */
#ifndef DROVER_SHEPHERD_LEASE_H
#define DROVER_SHEPHERD_LEASE_H

#include "shepherd/shepherd.h"

/* Kills the run if its lease is over, and otherwise plans the next look. */
void lease_check(struct shepherd *shepherd);

#endif
