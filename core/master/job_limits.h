/* How many jobs the cluster takes: max_jobs, max_u_jobs and max_aj_tasks. */
#ifndef DROVER_MASTER_JOB_LIMITS_H
#define DROVER_MASTER_JOB_LIMITS_H

#include "master/state.h"

/* Refuses a new job that is over a limit; as DROVER_ERROR_DEFERRED if waiting can help. */
int job_limits_check(const struct state *state, const struct job_record *job,
                     struct drover_error *err);

/* Counts a job for its owner with a change of 1, or no longer with -1, if max_u_jobs is set. */
void job_limits_count(struct state *state, const char *owner, int change);
/* Forgets all counts. */
void job_limits_clear(struct state *state);

#endif
