#include "master/walk.h"

#include <string.h>

#include "base/clock.h"
#include "model/pattern.h"

enum {
    MAX_USERS = 256
};

struct slice {
    struct walk *walk;
    struct session *session;
    const struct selection *selection;
    const struct walker *walker;
    int64_t end; /* on the monotonic clock */
};

static bool is_selected(const struct slice *slice, const struct target *target,
                        const struct job *job)
{
    const struct texts *users = &slice->selection->users;
    if (users->count ? !patterns_match(users, job_owner(job))
                     : strcmp(job_owner(job), slice->session->user.name) != 0)
        return false;
    return !target->name || strcmp(target->name, job->name) == 0 ||
           pattern_matches(target->name, job->name, MATCH_CASE);
}

static void visit(struct slice *slice, const struct target *target, struct job *job)
{
    slice->walk->matched = true;
    if (!slice->walker->visit(slice->session, job, &target->tasks))
        slice->end = 0;
}

/* Returns whether the scan is complete. */
static bool scan(struct slice *slice, const struct target *target)
{
    const struct state *state = slice->session->master->state;
    struct walk *walk = slice->walk;
    bool backwards = slice->walker->backwards;
    if (!walk->scanning) {
        walk->scanning = true;
        walk->last_job = state->counters.job;
        walk->position = backwards ? walk->last_job + 1 : 0;
    }
    while (clock_monotonic() < slice->end) {
        struct job *job =
            (backwards ? job_table_before : job_table_after)(&state->jobs, walk->position);
        if (!job || job->sched.id > walk->last_job)
            return true;
        walk->position = job->sched.id;
        if (is_selected(slice, target, job))
            visit(slice, target, job);
    }
    return false;
}

/* Returns whether the target is done with. */
static bool walk_target(struct slice *slice, const struct target *target)
{
    if (target->job) {
        struct job *job = state_find_job(slice->session->master->state, target->job);
        if (job)
            visit(slice, target, job);
    } else if (!scan(slice, target)) {
        return false;
    }
    if (!slice->walk->matched && slice->walker->unmatched)
        slice->walker->unmatched(slice->session, target);
    return true;
}

int walk_slice(struct walk *walk, struct session *session, const struct selection *selection,
               const struct walker *walker, struct drover_error *err)
{
    static const struct target everything;
    if (selection->users.count > MAX_USERS)
        return INVALID(err, "at most %d users can be named at once", MAX_USERS);
    const struct target *targets =
        selection->targets.count ? selection->targets.items : &everything;
    size_t count = selection->targets.count ? selection->targets.count : 1;
    struct slice slice = { walk, session, selection, walker, clock_monotonic() + SLICE_MS };

    while (walk->targets_done < count && clock_monotonic() < slice.end) {
        size_t index = walker->backwards ? count - 1 - walk->targets_done : walk->targets_done;
        const struct target *target = &targets[index];
        if (target->tasks.first && !task_range_is_valid(&target->tasks))
            return INVALID(err, "a task range is not valid");
        if (target->name && strlen(target->name) > JOB_MAX_NAME_PATTERN)
            return INVALID(err, "a pattern for job names may have at most %d bytes",
                           JOB_MAX_NAME_PATTERN);
        if (walk_target(&slice, target))
            *walk = (struct walk){ .targets_done = walk->targets_done + 1 };
    }
    return walk->targets_done < count ? REQUEST_MORE : REQUEST_DONE;
}
