/* Where the masters are: those in drover.conf, and those that a leader has told of. */
#ifndef DROVER_EXECD_MASTERS_H
#define DROVER_EXECD_MASTERS_H

#include "execd/execd.h"

/* Fills in `masters`. Fails if none is known. */
int masters_load(struct execd *execd, struct drover_error *err);
/* Takes those of the latest welcome, and keeps them for the next start. */
void masters_follow_settings(struct execd *execd);

#endif
