/* Where other hosts connect. A cluster whose drover.conf names no address has none. */
#ifndef DROVER_MASTER_ENTRANCE_H
#define DROVER_MASTER_ENTRANCE_H

#include "master/master.h"

int entrance_open(struct master *master, struct drover_error *err);
void entrance_close(struct master *master);

#endif
