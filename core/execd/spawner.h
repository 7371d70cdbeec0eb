/* The execd's end of the spawner, the small process that shepherds are forked from. */
#ifndef DROVER_EXECD_SPAWNER_H
#define DROVER_EXECD_SPAWNER_H

#include "execd/execd.h"

/*
 * Asks for a shepherd, and gives it the run's locked record, which is closed here in any case.
 * Returns a socket to the shepherd, or -1.
 */
int spawner_fork(struct execd *execd, int record, struct drover_error *err);
/* Has the temporary directory of a run that lost its shepherd removed, with its owner's rights. */
void spawner_clean_up(struct execd *execd, const struct begun *begun);
/* The spawner stays until its last shepherd has ended. */
void spawner_stop(struct execd *execd);

#endif
