/*
 * Taking a job's checkpoints, and migrating it: saving it, killing it and sending it back to wait.
 * For a job without -ckpt, none of these does anything.
 */
#ifndef DROVER_SHEPHERD_CHECKPOINTS_H
#define DROVER_SHEPHERD_CHECKPOINTS_H

#include "shepherd/shepherd.h"

/* Starts the clock, as the job starts. */
void checkpoints_begin(struct shepherd *shepherd);
/* Does whatever is due. Call it after reaping, and before the stages advance. */
void checkpoints_check(struct shepherd *shepherd, int64_t now);

/* Each returns true if a migration takes the place of what would otherwise be done. */
bool checkpoints_take_order(struct shepherd *shepherd, const struct order *order);
bool checkpoints_take_shutdown(struct shepherd *shepherd);

/* Amends the verdict on the job, if it was migrated. */
void checkpoints_judge(struct shepherd *shepherd);
/* Whether the task is over for good, so that its checkpoint can go. */
bool checkpoints_are_obsolete(const struct shepherd *shepherd);

#endif
