#include "master/job_limits.h"

#include <inttypes.h>

int job_limits_check(const struct state *state, const struct job_record *job,
                     struct drover_error *err)
{
    const struct job_limits *most = &state->cluster->job_limits;
    if (most->tasks && job_is_array(&job->spec) && task_range_count(&job->spec.tasks) > most->tasks)
        return INVALID(err, "an array may have only %" PRId64 " tasks (max_aj_tasks); split it",
                       most->tasks);
    int64_t own = (int64_t)job_tables_of(&state->jobs_by_owner, job->owner.name)->live;
    if (most->user_jobs && own >= most->user_jobs)
        return FAIL_AS(err, DROVER_ERROR_DEFERRED,
                       "job rejected: only %" PRId64 " jobs are allowed per user (current job "
                       "count: %" PRId64 "); try again when some have ended",
                       most->user_jobs, own);
    if (most->jobs && (int64_t)state->jobs.live >= most->jobs)
        return FAIL_AS(err, DROVER_ERROR_DEFERRED,
                       "job rejected: only %" PRId64 " jobs are allowed per cluster; try again "
                       "when some have ended",
                       most->jobs);
    return 0;
}
