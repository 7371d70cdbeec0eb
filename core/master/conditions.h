/*
 * Keeps TASK_HOLD_CONDITION on exactly those waiting tasks whose -depend is false, and announces
 * those for which it can never be true.
 */
#ifndef DROVER_MASTER_CONDITIONS_H
#define DROVER_MASTER_CONDITIONS_H

#include "master/apply.h"

/* Draws the consequences of a change to a job, which has been made, and concerned `tasks`. */
void conditions_follow(struct state *state, const struct change *change,
                       const struct task_range *tasks);
/* Appends the jobs whose conditions look at this one. */
void conditions_list_watchers(const struct state *state, int64_t id, struct integers *watchers);
/* Ties the conditions to their jobs again, once all rows have been read. */
int conditions_restore(struct state *state, struct store *store, struct drover_error *err);

#endif
