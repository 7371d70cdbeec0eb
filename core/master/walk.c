#include "master/walk.h"

#include <string.h>

#include "base/clock.h"
#include "model/pattern.h"

enum {
    MAX_USERS = 256,
    MAX_USERS_MERGED = 8
};

struct slice {
    struct walk *walk;
    struct session *session;
    const struct selection *selection;
    const struct walker *walker;
    int64_t end;       /* by clock_microseconds */
    bool is_everyones; /* the users are not simply listed, so all jobs have to be looked at */
};

static bool are_listed(const struct texts *users)
{
    ARRAY_EACH(user, users)
        if (!pattern_is_plain(*user))
            return false;
    return users->count <= MAX_USERS_MERGED;
}

static struct job *next_in(const struct slice *slice, const struct job_table *table)
{
    return (slice->walker->backwards ? job_table_before : job_table_after)(table,
                                                                           slice->walk->position);
}

static struct job *next_job(const struct slice *slice)
{
    const struct state *state = slice->session->master->state;
    const struct texts *users = &slice->selection->users;
    if (slice->is_everyones)
        return next_in(slice, &state->jobs);
    if (users->count == 0)
        return next_in(slice, job_tables_of(&state->jobs_by_owner, slice->session->user.name));
    struct job *next = NULL;
    ARRAY_EACH(user, users) {
        struct job *job = next_in(slice, job_tables_of(&state->jobs_by_owner, *user));
        if (job && (!next || (job->sched.id > next->sched.id) == slice->walker->backwards))
            next = job;
    }
    return next;
}

static bool is_selected(const struct slice *slice, const struct target *target,
                        const struct job *job)
{
    if (slice->is_everyones && !patterns_match(&slice->selection->users, job_owner(job)))
        return false;
    return !target->name || strcmp(target->name, job->dossier->name) == 0 ||
           pattern_matches(target->name, job->dossier->name, MATCH_CASE);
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
    while (clock_microseconds() < slice->end) {
        struct job *job = next_job(slice);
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
    struct slice slice = { walk,
                           session,
                           selection,
                           walker,
                           clock_microseconds() + SLICE_MICROSECONDS,
                           !are_listed(&selection->users) };

    while (walk->targets_done < count && clock_microseconds() < slice.end) {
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
