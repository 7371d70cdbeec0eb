/* Counts the failures of tasks' -pre commands, and makes the pauses between attempts. */
#ifndef DROVER_MASTER_RETRIES_H
#define DROVER_MASTER_RETRIES_H

#include "master/state.h"

extern const struct schema retry_schema;

/* Which attempt a run is, from 1, and how many a task gets. */
int64_t retries_attempt(const struct run *run);
int64_t retries_allowed(const struct state *state);
/* Appends a line for each waiting task that has failed, up to a few. */
void retries_explain(const struct job *job, struct texts *reasons);

/* The building blocks of apply.c and rows.c. */

/* Counts the failure that `event` tells of, and keeps the job from starting tasks for a while. */
void retries_note(struct state *state, struct job *job, const struct event *event);
void retries_forget(struct job *job, const struct task_range *tasks);
/* Takes over what the store had. */
void retries_restore(struct state *state, struct job *job, struct retries *stored);

#endif
