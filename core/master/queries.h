/* Serving `drover report`. Queries wait in line, and run one at a time, away from the commits. */
#ifndef DROVER_MASTER_QUERIES_H
#define DROVER_MASTER_QUERIES_H

#include "master/master.h"

/* In the order of a master's life. The last accepts one that was never opened. */
void queries_open(struct master *master);
void queries_stop(struct master *master);
void queries_close(struct master *master);

/* Drops the queries that are overdue or unwanted, and starts the next if it can. */
void queries_advance(struct master *master);

#endif
