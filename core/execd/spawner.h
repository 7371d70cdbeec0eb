/* The execd's end of the spawner, the small process that shepherds are forked from. */
#ifndef DROVER_EXECD_SPAWNER_H
#define DROVER_EXECD_SPAWNER_H

#include "execd/execd.h"

/* Asks for a shepherd. Returns a socket to it, or -1. */
int spawner_fork(struct execd *execd, struct drover_error *err);
/*
 * Starts a helper that clears up after a run that lost its shepherd. Its link is lost when it has
 * finished. NULL if there is nothing to do, or it cannot be done.
 */
struct helper *spawner_clean_up(struct execd *execd, const struct begun *begun,
                                const struct link_handlers *handlers, void *owner);
/* The spawner stays until its last shepherd has ended. */
/* Has the executor clear what dead shepherds left. It starts a spawner if there is none. */
void spawner_tidy(struct execd *execd);
void spawner_stop(struct execd *execd);
/* Appends a borrowed row for the executor, if it has been loaded or has failed. */
void spawner_list_plugins(const struct execd *execd, struct plugin_rows *rows);

/* Hands a visitor to a new courier (shepherd/courier.h), and closes its link; or fails. */
int spawner_send_courier(struct execd *execd, struct link *visitor, const struct permit *permit,
                         struct drover_error *err);

#endif
