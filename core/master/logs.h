/*
 * Reading the history and the events. A follower reads from the store until it has caught up, and
 * is then fed by each commit. One that falls behind goes back to the store, so it misses nothing
 * and costs no memory. A commit touches only the followers that its events concern.
 */
#ifndef DROVER_MASTER_LOGS_H
#define DROVER_MASTER_LOGS_H

#include "master/master.h"

struct follower;

/* Passes newly durable events to the followers that have caught up. */
void followers_notify(struct master *master, const struct events *events);
/* Stops feeding one. */
void follower_leave(struct follower *follower);

#endif
