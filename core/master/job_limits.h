/* How many jobs the cluster takes: max_jobs, max_u_jobs and max_aj_tasks. */
#ifndef DROVER_MASTER_JOB_LIMITS_H
#define DROVER_MASTER_JOB_LIMITS_H

#include "master/state.h"

/* Refuses a new job that is over a limit; as DROVER_ERROR_DEFERRED if waiting can help. */
int job_limits_check(const struct state *state, const struct job_record *job,
                     struct drover_error *err);

#endif
