#include "master/job_limits.h"

#include <inttypes.h>

struct tally {
    char *user;
    int64_t jobs;
};

int job_limits_check(const struct state *state, const struct job_record *job,
                     struct drover_error *err)
{
    const struct job_limits *most = &state->cluster->job_limits;
    if (most->tasks && job_is_array(&job->spec) && task_range_count(&job->spec.tasks) > most->tasks)
        return INVALID(err, "an array may have only %" PRId64 " tasks (max_aj_tasks); split it",
                       most->tasks);
    const struct tally *own =
        most->user_jobs ? map_get_text(&state->tallies, job->owner.name) : NULL;
    if (own && own->jobs >= most->user_jobs)
        return FAIL_AS(err, DROVER_ERROR_DEFERRED,
                       "job rejected: only %" PRId64 " jobs are allowed per user (current job "
                       "count: %" PRId64 "); try again when some have ended",
                       most->user_jobs, own->jobs);
    if (most->jobs && (int64_t)state->jobs.live >= most->jobs)
        return FAIL_AS(err, DROVER_ERROR_DEFERRED,
                       "job rejected: only %" PRId64 " jobs are allowed per cluster; try again "
                       "when some have ended",
                       most->jobs);
    return 0;
}

void job_limits_count(struct state *state, const char *owner, int change)
{
    if (!state->cluster->job_limits.user_jobs)
        return;
    struct tally *tally = map_get_text(&state->tallies, owner);
    if (!tally) {
        tally = xalloc(sizeof *tally);
        tally->user = xstrdup(owner);
        map_put_text(&state->tallies, tally->user, tally);
    }
    tally->jobs += change;
}

void job_limits_clear(struct state *state)
{
    size_t position = 0;
    for (struct tally *tally; (tally = map_next(&state->tallies, &position)); free(tally))
        free(tally->user);
    map_clear(&state->tallies);
}
