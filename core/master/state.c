#include "master/state.h"

#include "base/clock.h"
#include "master/demands.h"
#include "master/dependent.h"
#include "master/drains.h"
#include "master/job_limits.h"
#include "master/keys.h"
#include "master/parts.h"
#include "master/retries.h"
#include "sched/reserved.h"
#include "wire/codec.h"

/* Far longer than a client keeps retrying. */
#define TOKEN_LIFETIME (120 * MS_PER_SECOND)

struct state *state_create(struct journal *journal)
{
    struct state *state = xalloc(sizeof *state);
    state->journal = journal;
    STAILQ_INIT(&state->tokens_by_age);
    return state;
}

static void destroy_jobs(struct state *state)
{
    ARRAY_EACH(job, &state->unsaved)
        if ((*job)->finished)
            job_free(*job);
    int64_t id = 0;
    for (struct job *job; (job = job_table_after(&state->jobs, id));) {
        id = job->sched.id;
        for (struct run *run = TAILQ_FIRST(&job->runs), *next; run; run = next) {
            next = TAILQ_NEXT(run, in_job);
            state_remove_run(state, run);
        }
        state_remove_job(state, job);
        job_free(job);
    }
}

void state_destroy(struct state *state)
{
    if (!state)
        return;
    destroy_jobs(state);
    demands_clear(state);
    for (struct token *token = STAILQ_FIRST(&state->tokens_by_age), *next; token; token = next) {
        next = STAILQ_NEXT(token, by_age);
        free(token);
    }
    preemption_destroy(state->preemption);
    backlog_destroy(state->backlog);
    setup_clear(&state->setup);
    ledger_clear(&state->ledger);
    memories_clear(&state->memories);
    job_table_clear(&state->jobs);
    job_limits_clear(state);
    map_clear(&state->runs);
    map_clear(&state->watched);
    map_clear(&state->tokens);
    heap_clear(&state->alarms);
    ARRAY_CLEAR(&state->immediate);
    ARRAY_CLEAR(&state->unsaved);
    keys_clear(state);
    drains_clear(state);
    ARRAY_CLEAR(&state->held_runs);
    free(state);
}

static void renew_preemption(struct state *state)
{
    struct preemption *old = state->preemption;
    state->preemption = preemption_create(state->backlog);
    size_t position = 0;
    for (struct run *run; (run = map_next(&state->runs, &position));) {
        preemption_leave(old, &run->tenant);
        preemption_enter(state->preemption, &run->tenant);
    }
    preemption_destroy(old);
}

void state_configure(struct state *state, struct setup *setup)
{
    struct setup old = state->setup;
    struct backlog *old_backlog = state->backlog;
    state->setup = *setup;
    *setup = old;
    state->cluster = state->setup.cluster;
    memories_hand_over(&state->memories, &old.policies, &state->setup.policies);
    size_t position = 0;
    for (struct run *run; (run = map_next(&state->runs, &position));)
        occupancy_lift(old_backlog, &run->occupant);
    state->backlog =
        backlog_create(state->cluster, &state->setup.policies, &state->ledger, clock_now());
    state->backlog->gate = demands_clear_job;
    state->backlog->gate_context = state;
    if (old.cluster)
        cluster_inherit(state->cluster, old.cluster);
    drains_mark_hosts(state);
    job_limits_clear(state);
    for (size_t i = 0; old.cluster && i < old.cluster->reservations.count; i++)
        reserved_add(state->backlog, &old.cluster->reservations.items[i]->record);

    for (struct job *job = job_table_after(&state->jobs, 0); job;
         job = job_table_after(&state->jobs, job->sched.id)) {
        struct job_record record;
        job_read_record(job, &record);
        backlog_remove(old_backlog, &job->sched);
        backlog_add(state->backlog, &job->sched, &record);
        job_limits_count(state, record.owner.name, 1);
        record_clear(&job_record_schema, &record);
        struct run *run;
        TAILQ_FOREACH(run, &job->runs, in_job)
            occupancy_enter(state->backlog, &run->occupant);
        state_refresh_job(state, job);
    }
    renew_preemption(state);
    backlog_destroy(old_backlog);
}

struct job *state_find_job(const struct state *state, int64_t id)
{
    return job_table_find(&state->jobs, id);
}

struct run *state_find_run(const struct state *state, int64_t id)
{
    return map_get_id(&state->runs, id);
}

struct run *job_find_run(const struct job *job, int64_t task)
{
    struct run *run;
    TAILQ_FOREACH(run, &job->runs, in_job)
        if (run->record.task == task)
            return run;
    return NULL;
}

const char *job_owner(const struct job *job)
{
    return job->sched.bucket->claimant->account->record.user;
}

void job_read_record(const struct job *job, struct job_record *record)
{
    struct drover_error impossible; /* this process encoded it */
    codec_decode(&job_record_schema, job->record.data, job->record.size, record, &impossible);
}

const struct job_extras *job_extras(const struct job *job)
{
    static const struct job_extras none;
    return job->extras ? job->extras : &none;
}

struct job_extras *job_make_extras(struct job *job)
{
    if (!job->extras)
        job->extras = xalloc(sizeof *job->extras);
    return job->extras;
}

int64_t job_waiting_flags(const struct job *job)
{
    return (job_extras(job)->unfinished_predecessors ? TASK_HOLD_JOB : 0) |
           (heap_holds(&job->alarm) ? TASK_HOLD_TIME : 0);
}

bool job_is_too_scattered(const struct job *job)
{
    return job->waiting.spans.count > TASK_MAX_SPANS;
}

int64_t job_count_startable(const struct job *job)
{
    int64_t count = 0;
    ARRAY_EACH(span, &job->waiting.spans)
        if (!(span->flags & TASK_BLOCKERS))
            count += (span->last - span->first) / job->waiting.step + 1;
    return job->max_running ? MIN(count, job->max_running - job->running) : count;
}

int64_t run_flags(const struct state *state, const struct run *run)
{
    int64_t flags = run->record.flags | TASK_RUNNING;
    ARRAY_EACH(grant, &run->record.allocation.grants) {
        const struct instance *instance =
            cluster_find_instance(state->cluster, grant->queue, grant->host);
        if (instance && (instance->flags & QUEUE_SUSPENDED))
            flags |= TASK_QUEUE_SUSPENDED;
    }
    return flags;
}

bool run_is_rerunnable(const struct state *state, const struct run *run)
{
    struct job_record record;
    job_read_record(run->job, &record);
    const struct grant *first = run->record.allocation.grants.items;
    const struct instance *instance =
        cluster_find_instance(state->cluster, first->queue, first->host);
    bool is_usual = record.spec.request.checkpoint || (instance && instance->rules->rerun);
    bool by_default = record.spec.rerun == ANSWER_DEFAULT && is_usual;
    bool rerunnable = !record.spec.interactive && (record.spec.rerun == ANSWER_YES || by_default);
    record_clear(&job_record_schema, &record);
    return rerunnable;
}

static void copy_extras(struct job *job, const struct job_record *record)
{
    const struct job_spec *spec = &record->spec;
    bool has_any = spec->project || record->department || spec->share || spec->mail_when ||
                   spec->account || record->drmaa_session;
    if (!job->extras && !has_any)
        return;
    struct job_extras *extras = job_make_extras(job);
    text_replace(&extras->project, spec->project);
    text_replace(&extras->department, record->department);
    extras->share = spec->share;
    text_replace(&extras->account, spec->account);
    extras->drmaa_session = record->drmaa_session;
    text_replace(&extras->mail_when, spec->mail_when);
    free(extras->mail_to);
    extras->mail_to =
        spec->mail_to.count ? texts_join(&spec->mail_to, ",") : xstrdup(record->owner.name);
}

static void take_record(struct state *state, struct job *job, const struct job_record *record)
{
    backlog_add(state->backlog, &job->sched, record);
    bytes_clear(&job->record);
    job->record = codec_encode_bytes(&job_record_schema, record);
    text_replace(&job->name, record->spec.name);
    job->sched.name = job->name;
    job->array = job_is_array(&record->spec);
    job->max_running = (int32_t)record->spec.max_running;
    copy_extras(job, record);
    state_delay_job(state, job, record->spec.not_before);
}

struct job *state_add_job(struct state *state, const struct job_record *record)
{
    struct job *job = xalloc(sizeof *job);
    TAILQ_INIT(&job->runs);
    take_record(state, job, record);
    job_table_add(&state->jobs, record->id, job);
    job_limits_count(state, record->owner.name, 1);
    if (record->spec.immediate)
        *ARRAY_PUSH(&state->immediate) = record->id;
    return job;
}

void state_replace_record(struct state *state, struct job *job, const struct job_record *record)
{
    backlog_remove(state->backlog, &job->sched);
    take_record(state, job, record);
}

void state_remove_job(struct state *state, struct job *job)
{
    job_limits_count(state, job_owner(job), -1);
    demands_count_job(state, job, false);
    backlog_remove(state->backlog, &job->sched);
    heap_remove(&state->alarms, &job->alarm);
    job_table_remove(&state->jobs, job->sched.id);
    job->finished = true;
}

void job_free(struct job *job)
{
    struct job_extras *extras = job->extras;
    if (extras) {
        free(extras->project);
        free(extras->department);
        free(extras->account);
        record_clear(&job_summary_schema, &extras->summary);
        free(extras->mail_when);
        free(extras->mail_to);
        records_clear(&task_error_schema, &extras->errors);
        records_clear(&retry_schema, &extras->retries);
        ARRAY_CLEAR(&extras->array_predecessors);
        ARRAY_CLEAR(&extras->successors);
        ARRAY_CLEAR(&extras->array_successors);
        dependent_destroy(extras->dependent);
        free(extras);
    }
    free(job->name);
    bytes_clear(&job->record);
    task_map_clear(&job->waiting);
    free(job);
}

struct run *state_add_run(struct state *state, struct job *job, struct run_record *record)
{
    struct run *run = xalloc(sizeof *run);
    run->record = *record;
    *record = (struct run_record){ 0 };
    run->job = job;
    parts_create(run);
    TAILQ_INSERT_TAIL(&job->runs, run, in_job);
    job->running++;
    map_put_id(&state->runs, &run->record.id, run);
    occupancy_begin(state->backlog, &run->occupant, &job->sched, &run->record.allocation,
                    run->record.start_time);
    run->tenant = (struct tenant){ .id = run->record.id,
                                   .allocation = &run->record.allocation,
                                   .flags = &run->record.flags };
    preemption_enter(state->preemption, &run->tenant);
    return run;
}

void state_remove_run(struct state *state, struct run *run)
{
    occupancy_lift(state->backlog, &run->occupant);
    preemption_leave(state->preemption, &run->tenant);
    if (run->record.allocation.reservation)
        state->reservations_due = 0;
    map_remove_id(&state->runs, run->record.id);
    TAILQ_REMOVE(&run->job->runs, run, in_job);
    run->job->running--;
    parts_clear(run);
    record_clear(&run_record_schema, &run->record);
    free(run);
}

void state_add_token(struct state *state, int64_t value, int64_t job)
{
    struct token *token = xalloc(sizeof *token);
    *token =
        (struct token){ .value = value, .job = job, .expiry = clock_monotonic() + TOKEN_LIFETIME };
    map_put_id(&state->tokens, &token->value, token);
    STAILQ_INSERT_TAIL(&state->tokens_by_age, token, by_age);
}

void state_delay_job(struct state *state, struct job *job, int64_t until)
{
    heap_remove(&state->alarms, &job->alarm);
    if (until && until > clock_now()) {
        job->alarm = (struct heap_node){ .key = (double)until, .tie = job->sched.id };
        heap_add(&state->alarms, &job->alarm);
    }
}

void state_refresh_job(struct state *state, struct job *job)
{
    int64_t most = state->cluster->job_limits.running_tasks;
    bool throttled =
        (job->max_running && job->running >= job->max_running) || (most && job->running >= most);
    bool ready = !throttled && !job_is_too_scattered(job) && !job_waiting_flags(job) &&
                 task_map_first_without(&job->waiting, TASK_BLOCKERS);
    backlog_set_ready(state->backlog, &job->sched, ready);
    demands_count_job(state, job, ready);
}

void state_touch_job(struct state *state, struct job *job)
{
    if (!job->unsaved)
        *ARRAY_PUSH(&state->unsaved) = job;
    job->unsaved = true;
}
