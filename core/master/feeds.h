/*
 * Feeds the observers that keep their own position. Their events come from the store, so neither a
 * crash nor a slow observer loses any, and none waits in memory.
 */
#ifndef DROVER_MASTER_FEEDS_H
#define DROVER_MASTER_FEEDS_H

#include "master/master.h"

void feeds_open(struct master *master);
/* Asks each such observer where it is, and starts to read what it has not had. */
void feeds_update(struct master *master);
/* Starts no more reads. */
void feeds_stop(struct master *master);
/* Frees them, once the journal is gone. They need not have been opened. */
void feeds_close(struct master *master);

#endif
