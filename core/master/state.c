#include "master/state.h"

#include <assert.h>

#include "base/clock.h"
#include "master/demands.h"
#include "master/dependent.h"
#include "master/drains.h"
#include "master/keys.h"
#include "master/lookalikes.h"
#include "master/parts.h"
#include "master/retries.h"
#include "master/waiting.h"
#include "sched/reserved.h"
#include "wire/codec.h"

struct state *state_create(struct journal *journal)
{
    struct state *state = xalloc(sizeof *state);
    state->journal = journal;
    return state;
}

static void destroy_jobs(struct state *state)
{
    ARRAY_EACH(job, &state->unsaved)
        if ((*job)->finished)
            state_free_job(state, *job);
    int64_t id = 0;
    for (struct job *job; (job = job_table_after(&state->jobs, id));) {
        id = job->sched.id;
        for (struct run *run = TAILQ_FIRST(&job->runs), *next; run; run = next) {
            next = TAILQ_NEXT(run, in_job);
            state_remove_run(state, run);
        }
        state_remove_job(state, job);
        state_free_job(state, job);
    }
}

void state_destroy(struct state *state)
{
    if (!state)
        return;
    destroy_jobs(state);
    demands_clear(state);
    preemption_destroy(state->preemption);
    backlog_destroy(state->backlog);
    setup_clear(&state->setup);
    ledger_clear(&state->ledger);
    memories_clear(&state->memories);
    job_table_clear(&state->jobs);
    job_tables_clear(&state->jobs_by_owner);
    shelf_clear(&state->shelf);
    map_clear(&state->runs);
    map_clear(&state->watched);
    tokens_clear(&state->tokens);
    heap_clear(&state->alarms);
    ARRAY_CLEAR(&state->immediate);
    ARRAY_CLEAR(&state->unsaved);
    parts_forget_hosts(state);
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

static void move_jobs(struct state *state, struct backlog *old_backlog)
{
    struct lookalikes lookalikes = { 0 };
    for (struct job *job = job_table_after(&state->jobs, 0); job;
         job = job_table_after(&state->jobs, job->sched.id)) {
        backlog_remove(old_backlog, &job->sched);
        lookalikes_add(&lookalikes, state->backlog, job);
        struct run *run;
        TAILQ_FOREACH(run, &job->runs, in_job)
            occupancy_enter(state->backlog, &run->occupant);
        state_refresh_job(state, job);
    }
    lookalikes_clear(&lookalikes);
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
    for (size_t i = 0; old.cluster && i < old.cluster->reservations.count; i++)
        reserved_add(state->backlog, &old.cluster->reservations.items[i]->record);
    move_jobs(state, old_backlog);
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
    return job->sched.bucket->claimant->owner.name;
}

void job_read_record(const struct job *job, struct job_record *record)
{
    dossier_read(job->dossier, record);
    record->id = job->sched.id;
    record->submit_time = job->sched.submit_time;
}

const struct job_terms *job_terms(const struct job *job)
{
    return dossier_terms(job->dossier);
}

int64_t job_delayed_until(const struct job *job)
{
    return job->extras && heap_holds(&job->extras->alarm) ? (int64_t)job->extras->alarm.key : 0;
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
    job->extras->job = job;
    return job->extras;
}

struct task_map *job_edit_waiting(struct job *job)
{
    struct task_map *own = waiting_make_own(job->waiting);
    job->waiting = own;
    return own;
}

void job_set_waiting(struct job *job, struct task_map waiting)
{
    waiting_release(job->waiting);
    job->waiting = waiting_adopt(waiting);
}

int64_t job_waiting_flags(const struct job *job)
{
    return (job_extras(job)->unfinished_predecessors ? TASK_HOLD_JOB : 0) |
           (job_delayed_until(job) ? TASK_HOLD_TIME : 0);
}

bool job_is_too_scattered(const struct job *job)
{
    return job->waiting->spans.count > TASK_MAX_SPANS;
}

int64_t job_count_startable(const struct job *job)
{
    int64_t count = 0;
    ARRAY_EACH(span, &job->waiting->spans)
        if (!(span->flags & TASK_BLOCKERS))
            count += (span->last - span->first) / job->waiting->step + 1;
    int64_t most = job_terms(job)->max_running;
    return most ? MIN(count, most - job->running) : count;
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
    const struct job_terms *terms = job_terms(run->job);
    if (terms->interactive || terms->rerun != ANSWER_DEFAULT)
        return !terms->interactive && terms->rerun == ANSWER_YES;
    const struct grant *first = run->record.allocation.grants.items;
    const struct instance *instance =
        cluster_find_instance(state->cluster, first->queue, first->host);
    return run->job->sched.bucket->shape->need.request.checkpoint ||
           (instance && instance->rules->rerun);
}

static void take_dossier(struct state *state, struct job *job, struct dossier *dossier,
                         const struct job_heading *heading)
{
    if (job->dossier)
        dossier_destroy(&state->shelf, job->dossier);
    job->dossier = dossier;
    job->sched.name = dossier->name;
    job->sched.id = heading->id;
    job->sched.submit_time = heading->submit_time;
    job->array = heading->array;
    job->has_dialect = heading->has_dialect;
    state_delay_job(state, job, heading->not_before);
}

static void take_record(struct state *state, struct job *job, const struct job_record *record)
{
    struct bytes encoded = codec_encode_bytes(&job_record_schema, record);
    struct job_heading heading;
    struct dossier *dossier = dossier_create(&state->shelf, &encoded, &heading);
    assert(dossier); /* the record has been checked */
    bytes_clear(&encoded);
    take_dossier(state, job, dossier, &heading);
    backlog_add(state->backlog, &job->sched, record);
}

static struct job *list_job(struct state *state, struct job *job, bool is_immediate)
{
    TAILQ_INIT(&job->runs);
    job->waiting = waiting_none();
    job_table_add(&state->jobs, job->sched.id, job);
    job_tables_add(&state->jobs_by_owner, job_owner(job), job->sched.id, job);
    if (is_immediate)
        *ARRAY_PUSH(&state->immediate) = job->sched.id;
    return job;
}

struct job *state_add_job(struct state *state, const struct job_record *record)
{
    struct job *job = xalloc(sizeof *job);
    take_record(state, job, record);
    return list_job(state, job, record->spec.immediate);
}

struct job *state_restore_job(struct state *state, struct dossier *dossier,
                              const struct job_heading *heading, struct lookalikes *lookalikes)
{
    struct job *job = xalloc(sizeof *job);
    take_dossier(state, job, dossier, heading);
    lookalikes_add(lookalikes, state->backlog, job);
    if (heading->has_dependencies)
        job_make_extras(job);
    return list_job(state, job, heading->immediate);
}

void state_replace_record(struct state *state, struct job *job, const struct job_record *record)
{
    backlog_remove(state->backlog, &job->sched);
    take_record(state, job, record);
}

void state_remove_job(struct state *state, struct job *job)
{
    job_tables_remove(&state->jobs_by_owner, job_owner(job), job->sched.id);
    demands_count_job(state, job, false);
    backlog_remove(state->backlog, &job->sched);
    state_delay_job(state, job, 0);
    job_table_remove(&state->jobs, job->sched.id);
    job->finished = true;
}

void state_free_job(struct state *state, struct job *job)
{
    struct job_extras *extras = job->extras;
    if (extras) {
        record_clear(&job_summary_schema, &extras->summary);
        records_clear(&task_error_schema, &extras->errors);
        records_clear(&retry_schema, &extras->retries);
        ARRAY_CLEAR(&extras->array_predecessors);
        ARRAY_CLEAR(&extras->successors);
        ARRAY_CLEAR(&extras->array_successors);
        dependent_destroy(extras->dependent);
        free(extras);
    }
    dossier_destroy(&state->shelf, job->dossier);
    waiting_release(job->waiting);
    free(job);
}

struct run *state_add_run(struct state *state, struct job *job, struct run_record *record)
{
    struct run *run = xalloc(sizeof *run);
    run->record = *record;
    *record = (struct run_record){ 0 };
    run->job = job;
    parts_create(state, run);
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

void state_delay_job(struct state *state, struct job *job, int64_t until)
{
    if (job->extras)
        heap_remove(&state->alarms, &job->extras->alarm);
    if (until && until > clock_now()) {
        struct heap_node *alarm = &job_make_extras(job)->alarm;
        *alarm = (struct heap_node){ .key = (double)until, .tie = job->sched.id };
        heap_add(&state->alarms, alarm);
    }
}

void state_refresh_job(struct state *state, struct job *job)
{
    job->waiting = waiting_share(job->waiting);
    int64_t most = state->cluster->job_limits.running_tasks;
    int64_t own_most = job_terms(job)->max_running;
    bool throttled = (own_most && job->running >= own_most) || (most && job->running >= most);
    bool ready = !throttled && !job_is_too_scattered(job) && !job_waiting_flags(job) &&
                 task_map_first_without(job->waiting, TASK_BLOCKERS);
    backlog_set_ready(state->backlog, &job->sched, ready);
    demands_count_job(state, job, ready);
}

void state_touch_job(struct state *state, struct job *job)
{
    if (!job->unsaved)
        *ARRAY_PUSH(&state->unsaved) = job;
    job->unsaved = true;
}
