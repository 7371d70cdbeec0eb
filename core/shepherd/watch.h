/*
 * Limits on a run as a whole. The kernel holds each process to its own (see launch.c); this keeps
 * the clock, and samples what all of them use together.
 */
#ifndef DROVER_SHEPHERD_WATCH_H
#define DROVER_SHEPHERD_WATCH_H

#include "shepherd/shepherd.h"

/* Reads the limits and starts the clock. */
void watch_begin(struct shepherd *shepherd);
/* A process has been started. Run time counts from the first, however long that took to start. */
void watch_note_step(struct shepherd *shepherd);
/* Does what is due: samples, warns or kills. */
void watch_check(struct shepherd *shepherd, int64_t now);
/*
 * If the main step died of a limit that the kernel enforced, or of a warning, says which. Or NULL.
 */
char *watch_explain(const struct shepherd *shepherd);
/* Says what is known of any other signal that killed the main step. The caller frees both. */
char *watch_explain_signal(const struct shepherd *shepherd) NEVER_NULL;

#endif
