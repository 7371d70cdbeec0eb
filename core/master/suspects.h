/*
 * Runs that have failed at once, perhaps through their host's fault. An observer weighs that. One
 * that could run again is not ended meanwhile: its host keeps the result, so nothing is stored.
 */
#ifndef DROVER_MASTER_SUSPECTS_H
#define DROVER_MASTER_SUSPECTS_H

#include "master/master.h"

/*
 * Takes a batch run on one host, which has failed by itself. Returns true if it is dealt with
 * here, now or later, through endings_conclude or endings_send_back.
 */
bool suspects_take(struct master *master, struct run *run, const struct run_result *result);

#endif
