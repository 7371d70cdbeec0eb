#include "master/predecessors.h"

#include <inttypes.h>
#include <string.h>

#include "base/clock.h"
#include "master/conditions.h"
#include "master/dependencies.h"
#include "model/pattern.h"

/* qsub -terse prints "7.1-9:1" for an array, and scripts pass that on whole. 0 if it is a name. */
static int64_t id_in(const char *entry)
{
    char *rest;
    struct task_range tasks;
    struct drover_error ignored;
    int64_t id = strtoll(entry, &rest, 10);
    bool is_id =
        id > 0 && (!*rest || (*rest == '.' && task_range_parse(rest + 1, &tasks, &ignored) == 0));
    return is_id ? id : 0;
}

static bool same_list(const struct texts *a, const struct texts *b)
{
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++)
        same = strcmp(a->items[i], b->items[i]) == 0;
    return same;
}

static int sort_entries(struct wanted_jobs *wanted, const struct texts *entries,
                        const struct texts *old_entries, const struct integers *old_ids,
                        struct drover_error *err)
{
    if (same_list(entries, old_entries)) {
        ARRAY_EACH(id, old_ids)
            *ARRAY_PUSH(&wanted->found) = *id;
        return 0;
    }
    size_t pattern_bytes = 0;
    ARRAY_EACH(entry, entries) {
        int64_t id = id_in(*entry);
        if (id) {
            *ARRAY_PUSH(&wanted->found) = id;
        } else if (!pattern_is_plain(*entry)) {
            texts_add(&wanted->patterns, *entry);
            pattern_bytes += strlen(*entry);
        } else if (!map_get_text(&wanted->names, *entry)) {
            map_put_text(&wanted->names, *entry, *entry);
        }
    }
    if (pattern_bytes > JOB_MAX_NAME_PATTERN)
        return INVALID(err, "the patterns of a dependency may have at most %d bytes",
                       JOB_MAX_NAME_PATTERN);
    return 0;
}

static bool wants_names(const struct wanted_jobs *wanted)
{
    return wanted->names.count || wanted->patterns.count;
}

static void consider(struct wanted_jobs *wanted, const struct job *job)
{
    if (map_get_text(&wanted->names, job->dossier->name) ||
        patterns_match(&wanted->patterns, job->dossier->name))
        *ARRAY_PUSH(&wanted->found) = job->sched.id;
}

static int search_holds(struct predecessors *search, const struct state *state,
                        const struct job_spec *spec, const char *owner,
                        const struct job_record *old, struct drover_error *err)
{
    if (!search->begun) {
        search->begun = true;
        search->position = state->counters.job + 1;
        if (sort_entries(&search->jobs, &spec->hold_jobs, &old->spec.hold_jobs, &old->predecessors,
                         err) < 0 ||
            sort_entries(&search->arrays, &spec->hold_tasks, &old->spec.hold_tasks,
                         &old->array_predecessors, err) < 0)
            return -1;
    }
    if (!wants_names(&search->jobs) && !wants_names(&search->arrays))
        return REQUEST_DONE;
    for (int64_t end = clock_microseconds() + SLICE_MICROSECONDS; clock_microseconds() < end;) {
        const struct job *job =
            job_table_before(job_tables_of(&state->jobs_by_owner, owner), search->position);
        if (!job)
            return REQUEST_DONE;
        search->position = job->sched.id;
        if (job->sched.id != old->id) {
            consider(&search->jobs, job);
            consider(&search->arrays, job);
        }
    }
    return REQUEST_MORE;
}

int predecessors_search(struct predecessors *search, struct session *session,
                        const struct job_spec *spec, const char *owner,
                        const struct job_record *old, struct drover_error *err)
{
    int progress = search_holds(search, session->master->state, spec, owner, old, err);
    if (progress != REQUEST_DONE)
        return progress;
    return condition_search_continue(&search->condition, session, spec, owner, old, err);
}

static int check_array_ranges(const struct state *state, const struct job_record *record,
                              struct drover_error *err)
{
    const struct task_range *ours = &record->spec.tasks;
    ARRAY_EACH(id, &record->array_predecessors) {
        struct job_record other;
        job_read_record(state_find_job(state, *id), &other);
        bool same = other.spec.tasks.first == ours->first && other.spec.tasks.last == ours->last;
        record_clear(&job_record_schema, &other);
        if (!same)
            return INVALID(err,
                           "-hold_jid_ad needs job %" PRId64 " to be an array with the same "
                           "first and last task",
                           *id);
    }
    return 0;
}

static void push_all(struct integers *stack, const struct integers *ids)
{
    ARRAY_EACH(id, ids)
        *ARRAY_PUSH(stack) = *id;
}

static struct integers all_awaited(const struct job_record *record)
{
    struct integers awaited = { 0 };
    push_all(&awaited, &record->predecessors);
    push_all(&awaited, &record->array_predecessors);
    ARRAY_EACH(jobs, &record->depend_jobs)
        push_all(&awaited, &jobs->ids);
    integers_sort_unique(&awaited);
    return awaited;
}

/* Only qalter can close a circle: nothing waits for a job that is new. */
static int check_for_circle(const struct state *state, const struct job_record *record,
                            struct drover_error *err)
{
    struct integers awaited = all_awaited(record);
    struct integers stack = { 0 };
    struct map seen = { 0 };
    int status = 0;
    *ARRAY_PUSH(&stack) = record->id;
    while (status == 0 && stack.count) {
        int64_t id = stack.items[--stack.count];
        struct job *job = state_find_job(state, id);
        if (!job || map_get_id(&seen, id))
            continue;
        map_put_id(&seen, &job->sched.id, job);
        if (integers_contain(&awaited, id))
            status =
                INVALID(err, "waiting for job %" PRId64 " would make the job wait for itself", id);
        push_all(&stack, &job_extras(job)->successors);
        push_all(&stack, &job_extras(job)->array_successors);
        conditions_list_watchers(state, id, &stack);
    }
    ARRAY_CLEAR(&awaited);
    ARRAY_CLEAR(&stack);
    map_clear(&seen);
    return status;
}

int predecessors_resolve(struct predecessors *search, const struct state *state,
                         struct job_record *record, struct drover_error *err)
{
    integers_sort_unique(&search->jobs.found);
    integers_sort_unique(&search->arrays.found);
    dependencies_keep_live(state, &search->jobs.found, &record->predecessors);
    dependencies_keep_live(state, &search->arrays.found, &record->array_predecessors);
    condition_search_conclude(&search->condition, record);
    if (check_array_ranges(state, record, err) < 0)
        return -1;
    return check_for_circle(state, record, err);
}

static void clear_wanted(struct wanted_jobs *wanted)
{
    map_clear(&wanted->names);
    texts_clear(&wanted->patterns);
    ARRAY_CLEAR(&wanted->found);
}

void predecessors_clear(void *search)
{
    clear_wanted(&((struct predecessors *)search)->jobs);
    clear_wanted(&((struct predecessors *)search)->arrays);
    condition_search_clear(&((struct predecessors *)search)->condition);
}
