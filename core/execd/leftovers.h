/*
 * The spool files of runs that the master has forgotten stay for a moment, for new runs to take
 * over. If the execd dies meanwhile, the next one reports those runs again, which does no harm.
 */
#ifndef DROVER_EXECD_LEFTOVERS_H
#define DROVER_EXECD_LEFTOVERS_H

#include "execd/execd.h"

/* `uid` is that of the run's owner. */
void leftovers_add(struct execd *execd, int64_t run, int64_t uid);
/* As spool_claim. */
int leftovers_claim(struct execd *execd, int64_t run, int64_t uid, struct drover_error *err);
/* Removes them all. */
void leftovers_stop(struct execd *execd);

#endif
