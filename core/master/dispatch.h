/* Drives the scheduler: gives it the time, and turns its decisions into events. */
#ifndef DROVER_MASTER_DISPATCH_H
#define DROVER_MASTER_DISPATCH_H

#include "master/master.h"

/*
 * Runs a slice of a pass, if anything has changed that calls for one. Returns whether more is due.
 */
bool dispatch_work(struct master *master);

#endif
