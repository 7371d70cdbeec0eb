/*
 * Leading and standing by, on a store that masters share. A master that does not lead has no state,
 * and turns everyone away. It takes office by reading the store, as after a crash.
 */
#ifndef DROVER_MASTER_LEADERSHIP_H
#define DROVER_MASTER_LEADERSHIP_H

#include "master/master.h"

/* Begins to compete for the lease. Until it has that, the master stands by. */
void leadership_start(struct master *master);
/* Steps down if the lease may have run out. Call it before each turn. */
void leadership_check(struct master *master);
/* Steps down, since the store has failed. The lease decides who tries next. */
void leadership_lose_store(struct master *master, const struct drover_error *cause);
/* Gives the lease up, once the loop has run out. */
void leadership_end(struct master *master);

#endif
