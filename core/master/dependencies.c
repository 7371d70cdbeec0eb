#include "master/dependencies.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#include "model/pattern.h"

enum {
    MAX_PATTERNS = 64
};

/* A list from -hold_jid, sorted by how each entry has to be looked for. */
struct wanted {
    struct map names;
    struct texts patterns;
};

static void find_by_name(const struct state *state, const struct wanted *wanted,
                         const struct job_record *record, struct integers *ids)
{
    for (const struct job *job = job_table_after(&state->jobs, 0); job;
         job = job_table_after(&state->jobs, job->sched.id))
        if (job->sched.id != record->id && strcmp(job_owner(job), record->owner.name) == 0 &&
            (map_get_text(&wanted->names, job->name) ||
             patterns_match(&wanted->patterns, job->name)))
            *ARRAY_PUSH(ids) = job->sched.id;
}

static void drop_repeats(struct integers *ids)
{
    ARRAY_SORT(ids, compare_integers);
    size_t kept = 0;
    ARRAY_EACH(id, ids)
        if (kept == 0 || ids->items[kept - 1] != *id)
            ids->items[kept++] = *id;
    ids->count = kept;
}

static int resolve_list(const struct state *state, const struct job_record *record,
                        const struct texts *entries, struct integers *ids, struct drover_error *err)
{
    struct wanted wanted = { 0 };
    ARRAY_EACH(entry, entries) {
        /* qsub -terse prints "7.1-9:1" for an array, and scripts pass that on whole. */
        char *rest;
        struct task_range tasks;
        int64_t id = strtoll(*entry, &rest, 10);
        if (id > 0 && (!*rest || (*rest == '.' && task_range_parse(rest + 1, &tasks, err) == 0))) {
            if (state_find_job(state, id))
                *ARRAY_PUSH(ids) = id;
        } else if (!pattern_is_plain(*entry)) {
            texts_add(&wanted.patterns, *entry);
        } else if (!map_get_text(&wanted.names, *entry)) {
            map_put_text(&wanted.names, *entry, *entry);
        }
    }
    int status = 0;
    if (wanted.patterns.count > MAX_PATTERNS)
        status = INVALID(err, "a dependency may have at most %d patterns", MAX_PATTERNS);
    else if (wanted.patterns.count || wanted.names.count)
        find_by_name(state, &wanted, record, ids);
    drop_repeats(ids);
    map_clear(&wanted.names);
    texts_clear(&wanted.patterns);
    return status;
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

/* Only qalter can close a circle: nothing waits for a job that is new. */
static int check_for_circle(const struct state *state, const struct job_record *record,
                            struct drover_error *err)
{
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
        if (integers_contain(&record->predecessors, id) ||
            integers_contain(&record->array_predecessors, id))
            status =
                INVALID(err, "waiting for job %" PRId64 " would make the job wait for itself", id);
        push_all(&stack, &job_extras(job)->successors);
        push_all(&stack, &job_extras(job)->array_successors);
    }
    ARRAY_CLEAR(&stack);
    map_clear(&seen);
    return status;
}

static bool same_list(const struct texts *a, const struct texts *b)
{
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++)
        same = strcmp(a->items[i], b->items[i]) == 0;
    return same;
}

int dependencies_resolve(const struct state *state, struct job_record *record,
                         const struct job_record *old, struct drover_error *err)
{
    const struct job_spec *spec = &record->spec;
    if (same_list(&spec->hold_jobs, &old->spec.hold_jobs))
        dependencies_keep_live(state, &old->predecessors, &record->predecessors);
    else if (resolve_list(state, record, &spec->hold_jobs, &record->predecessors, err) < 0)
        return -1;
    if (same_list(&spec->hold_tasks, &old->spec.hold_tasks))
        dependencies_keep_live(state, &old->array_predecessors, &record->array_predecessors);
    else if (resolve_list(state, record, &spec->hold_tasks, &record->array_predecessors, err) < 0)
        return -1;
    if (check_array_ranges(state, record, err) < 0)
        return -1;
    return check_for_circle(state, record, err);
}

void dependencies_keep_live(const struct state *state, const struct integers *ids,
                            struct integers *live)
{
    ARRAY_EACH(id, ids)
        if (state_find_job(state, *id))
            *ARRAY_PUSH(live) = *id;
}

void dependencies_link(struct state *state, struct job *job, const struct job_record *record)
{
    ARRAY_EACH(id, &record->predecessors) {
        struct job *predecessor = state_find_job(state, *id);
        if (!predecessor)
            continue;
        struct job_extras *theirs = job_make_extras(predecessor);
        *ARRAY_PUSH(&theirs->successors) = record->id;
        job_make_extras(job)->unfinished_predecessors++;
    }
    ARRAY_EACH(id, &record->array_predecessors) {
        struct job *predecessor = state_find_job(state, *id);
        if (!predecessor)
            continue;
        struct job_extras *theirs = job_make_extras(predecessor);
        struct job_extras *ours = job_make_extras(job);
        *ARRAY_PUSH(&theirs->array_successors) = record->id;
        *ARRAY_PUSH(&ours->array_predecessors) = *id;
    }
}

static void strike_out(struct integers *ids, int64_t unwanted)
{
    ARRAY_EACH(id, ids) {
        if (*id == unwanted) {
            ARRAY_REMOVE(ids, id);
            return;
        }
    }
}

void dependencies_unlink(struct state *state, struct job *job, const struct job_record *record)
{
    ARRAY_EACH(id, &record->predecessors) {
        struct job *predecessor = state_find_job(state, *id);
        if (predecessor)
            strike_out(&predecessor->extras->successors, record->id);
    }
    ARRAY_EACH(id, &record->array_predecessors) {
        struct job *predecessor = state_find_job(state, *id);
        if (predecessor)
            strike_out(&predecessor->extras->array_successors, record->id);
    }
    if (job->extras) {
        job->extras->unfinished_predecessors = 0;
        ARRAY_CLEAR(&job->extras->array_predecessors);
    }
}

/*
 * With a step, task N stands for the numbers from N to N + step - 1. A task waits for each task of
 * a predecessor with which it shares a number.
 */
static struct task_span overlapping(const struct job *job, const struct job *predecessor,
                                    int64_t first, int64_t last)
{
    return (struct task_span){ .first = first - job->waiting.step + 1,
                               .last = last + predecessor->waiting.step - 1 };
}

static void hold_within(struct job *job, struct task_span span, int64_t first, int64_t last)
{
    if (span.first <= last && span.last >= first)
        task_map_change(&job->waiting, MAX(span.first, first), MIN(span.last, last),
                        TASK_HOLD_ARRAY, 0);
}

void dependencies_hold_tasks(struct state *state, struct job *job, int64_t first, int64_t last)
{
    task_map_change(&job->waiting, first, last, 0, TASK_HOLD_ARRAY);
    ARRAY_EACH(id, &job_extras(job)->array_predecessors) {
        const struct job *predecessor = state_find_job(state, *id);
        if (!predecessor)
            continue;
        ARRAY_EACH(span, &predecessor->waiting.spans)
            hold_within(job, overlapping(job, predecessor, span->first, span->last), first, last);
        const struct run *run;
        TAILQ_FOREACH(run, &predecessor->runs, in_job)
            hold_within(job, overlapping(job, predecessor, run->record.task, run->record.task),
                        first, last);
    }
}

void dependencies_tasks_ended(struct state *state, const struct job *job,
                              const struct task_range *tasks)
{
    ARRAY_EACH(id, &job_extras(job)->array_successors) {
        struct job *successor = state_find_job(state, *id);
        if (!successor)
            continue;
        struct task_span affected = overlapping(successor, job, tasks->first, tasks->last);
        dependencies_hold_tasks(state, successor, affected.first, affected.last);
        state_touch_job(state, successor);
        state_refresh_job(state, successor);
    }
}

void dependencies_job_finished(struct state *state, const struct job *job)
{
    ARRAY_EACH(id, &job_extras(job)->successors) {
        struct job *successor = state_find_job(state, *id);
        if (!successor)
            continue;
        successor->extras->unfinished_predecessors--;
        state_refresh_job(state, successor);
    }
}
