#include "master/apply.h"

#include <assert.h>

#include "base/clock.h"
#include "base/random.h"
#include "master/conditions.h"
#include "master/dependencies.h"
#include "master/drains.h"
#include "master/history.h"
#include "master/import.h"
#include "master/job_rows.h"
#include "master/keys.h"
#include "master/reservations.h"
#include "master/retries.h"
#include "master/rows.h"
#include "master/run_files.h"
#include "master/run_licenses.h"

/* The reasons for further tasks of an array are in the history. */
enum {
    MAX_ERRORS_KEPT = 20
};

static struct task_map first_tasks(const struct change *change)
{
    struct task_range range = job_tasks(&change->record->spec);
    if (!change->record->spec.failed_in)
        return task_map_create(&range, change->holds);
    struct task_map chosen = { .step = range.step };
    ARRAY_EACH(span, &change->chosen_tasks->spans)
        task_map_put(&chosen, span->first, span->last, change->holds);
    return chosen;
}

static void submit(struct state *state, struct change *change)
{
    const struct job_record *record = change->record;
    struct job *job = state_add_job(state, record);
    job_set_waiting(job, first_tasks(change));
    job->script = journal_hold_blob(state->journal, change->script);
    job->environment = journal_hold_blob(state->journal, change->environment);
    dependencies_link(state, job, record);
    dependencies_hold_tasks(state, job, 1, TASK_MAX);
    job_rows_save_record(state, job, record);
    job_rows_save_token(state, change->token, record->id);
    state->counters.job = record->id;
    change->job = job;
    change->tasks = job_tasks(&record->spec);
}

static void alter(struct state *state, const struct change *change)
{
    struct job *job = change->job;
    struct job_record old;
    job_read_record(job, &old);
    dependencies_unlink(state, job, &old);
    run_files_keep(state, job, &old.spec, &change->record->spec);
    record_clear(&job_record_schema, &old);

    if (change->environment) {
        struct digest old_environment = job->environment;
        job->environment = journal_hold_blob(state->journal, change->environment);
        journal_drop_blob(state->journal, &old_environment);
    }
    state_replace_record(state, job, change->record);
    dependencies_link(state, job, change->record);
    dependencies_hold_tasks(state, job, 1, TASK_MAX);
    job_rows_save_record(state, job, change->record);
}

static void change_flags(struct state *state, const struct change *change, int64_t set,
                         int64_t clear)
{
    struct run *run = change->run;
    if (!run) {
        task_map_change(job_edit_waiting(change->job), change->tasks.first, change->tasks.last, set,
                        clear);
        return;
    }
    run->record.flags = (run->record.flags & ~clear) | set;
    if (set & (TASK_DELETING | TASK_REQUEUING))
        text_replace(&run->record.kill_reason, change->reason);
    rows_save_run(state, run);
    if (!((set | clear) & TASK_PREEMPTIONS))
        preemption_note_tenant(state->preemption, &run->tenant);
}

static void start(struct state *state, struct change *change, const struct event *event)
{
    struct job *job = change->job;
    int64_t task = change->tasks.first;
    struct run_record record = { .id = event->seq,
                                 .job = job->sched.id,
                                 .task = task,
                                 .flags = task_map_get(job->waiting, task),
                                 .start_time = event->time,
                                 .allocation = *change->allocation,
                                 .boot_id = xstrdup(change->boot_ids->items[0]),
                                 .lease = change->lease,
                                 .ticket = random_id() };
    for (size_t i = 1; i < change->boot_ids->count; i++)
        texts_add(&record.further_boot_ids, change->boot_ids->items[i]);
    *change->allocation = (struct allocation){ 0 };
    task_map_remove(job_edit_waiting(job), task, task);
    change->run = state_add_run(state, job, &record);
    change->run->record.is_fenced = change->lease && run_is_rerunnable(state, change->run);
    rows_save_run(state, change->run);
    run_licenses_begin(change->run);
}

static void note_error(struct job *job, const struct event *event)
{
    struct task_errors *errors = &job_make_extras(job)->errors;
    if (errors->count < MAX_ERRORS_KEPT)
        *ARRAY_PUSH(errors) = (struct task_error){ .task = event->tasks.first,
                                                   .time = event->time,
                                                   .reason = xstrdup(text_or(event->reason, "")) };
}

static void forget_errors(struct job *job, const struct task_range *tasks)
{
    if (!job->extras)
        return;
    struct task_errors *errors = &job->extras->errors;
    for (size_t i = errors->count; i-- > 0;) {
        if (task_range_contains(tasks, errors->items[i].task)) {
            record_clear(&task_error_schema, &errors->items[i]);
            ARRAY_REMOVE(errors, &errors->items[i]);
        }
    }
}

static bool keeps_summary(const struct job *job)
{
    return job->array || job_terms(job)->mail_when;
}

static void summarise_run(struct job *job, const struct event *event, const struct usage *usage)
{
    if (!keeps_summary(job))
        return;
    struct job_summary *summary = &job_make_extras(job)->summary;
    job_summary_add_usage(summary, &event->result, usage);
    if (event->type == EVENT_ENDED)
        job_summary_add_ending(summary, event->tasks.first, &event->result);
}

static bool was_cut_short(const struct change *ending)
{
    return ending->type != EVENT_ENDED || ending->result->outcome != RUN_ENDED ||
           (ending->run->record.flags & TASK_DELETING);
}

static void end_run(struct state *state, struct change *change, const struct event *event)
{
    struct job *job = change->job;
    const struct run_result *result = change->result;
    assert(result);
    int64_t task = change->run->record.task;
    int64_t kept =
        TASK_MANUAL_HOLDS | TASK_RESTARTED | (result->is_cleaned ? 0 : TASK_CHECKPOINTED);
    int64_t flags = change->run->record.flags & kept;
    bool is_attempt = change->type != EVENT_REQUEUED || result->outcome != RUN_HOST_FAULT;
    if (is_attempt)
        history_add_run(state, change->run, result, change->type != EVENT_ENDED);
    if (change->type != EVENT_REQUEUED)
        retries_forget(job, &event->tasks);
    else if (result->outcome == RUN_PRE_FAILED)
        retries_note(state, job, event);
    struct usage usage = result->main.usage;
    ARRAY_EACH(step, &result->steps)
        usage_add(&usage, &step->usage);
    summarise_run(job, event, &usage);
    if (result->main.start_time)
        occupancy_settle(state->backlog, &change->run->occupant, &usage, result->main.end_time,
                         was_cut_short(change));
    journal_delete_row(state->journal, TABLE_RUNS, change->run->record.id);
    run_licenses_end(change->run);
    state_remove_run(state, change->run);
    change->run = NULL;

    if (change->type == EVENT_ENDED) {
        dependencies_tasks_ended(state, job, &event->tasks);
    } else if (change->type == EVENT_ERRED) {
        task_map_put(job_edit_waiting(job), task, task, flags | TASK_ERROR);
        note_error(job, event);
    } else {
        bool is_restart =
            is_attempt && result->outcome != RUN_QUEUE_FAULT && result->outcome != RUN_PRE_FAILED;
        task_map_put(job_edit_waiting(job), task, task, flags | (is_restart ? TASK_RESTARTED : 0));
    }
}

static void delete_tasks(struct state *state, const struct change *change,
                         const struct event *event)
{
    history_add_deleted(state, change->job, event);
    if (keeps_summary(change->job))
        job_make_extras(change->job)->summary.deleted += task_range_count(&change->tasks);
    task_map_remove(job_edit_waiting(change->job), change->tasks.first, change->tasks.last);
    forget_errors(change->job, &change->tasks);
    retries_forget(change->job, &change->tasks);
    dependencies_tasks_ended(state, change->job, &change->tasks);
}

static void finish(struct state *state, struct job *job)
{
    journal_drop_blob(state->journal, &job->script);
    journal_drop_blob(state->journal, &job->environment);
    state_remove_job(state, job);
    dependencies_job_finished(state, job);
}

static void change_queue(struct state *state, const struct change *change, int64_t set,
                         int64_t clear)
{
    struct instance *instance = change->instance;
    instance->flags = (instance->flags & ~clear) | set;
    if ((set | clear) & QUEUE_DISABLED)
        text_replace(&instance->disabled_reason, set ? change->reason : NULL);
    if ((set | clear) & QUEUE_ERROR)
        text_replace(&instance->error_reason, set ? change->reason : NULL);
    state->queues_unsaved = true;
    preemption_note_host(state->preemption, instance->host);
    backlog_wake_for_host(state->backlog, instance->host);
}

static void configure(struct state *state, struct setup *setup)
{
    state_configure(state, setup);
    state->counters.revision = state->cluster->config.revision;
    state->queues_unsaved = true;
    rows_save_config(state);
}

static void clear_usage(struct state *state, const struct texts *users)
{
    ARRAY_EACH(account, &state->ledger.accounts)
        if (!users || texts_contain(users, (*account)->record.user))
            account_forget(*account);
}

static void describe_job(struct journal *journal, struct event *event, const struct job *job)
{
    const struct job_terms *terms = job_terms(job);
    event->job = job->sched.id;
    event->name = journal_keep_text(journal, job->dossier->name);
    event->owner = journal_keep_text(journal, job_owner(job));
    event->group = journal_keep_text(journal, job->sched.bucket->claimant->owner.group);
    event->project = journal_keep_text(journal, terms->project);
    event->department = journal_keep_text(journal, terms->department);
    event->account = journal_keep_text(journal, terms->account);
    event->priority = job->sched.bucket->claimant->priority;
    event->submit_time = job->sched.submit_time;
    event->array = job->array;
    event->drmaa_session = terms->drmaa_session;
    if (event->type == EVENT_FINISHED)
        record_copy(&job_summary_schema, &event->summary, &job_extras(job)->summary);
}

/* Fills in what the event does not say yet about the job, task and queue that it concerns. */
static void describe(struct journal *journal, struct event *event, const struct change *change)
{
    if (change->job && !event->job) {
        describe_job(journal, event, change->job);
        event->tasks = change->run ? task_range_single(change->run->record.task) : change->tasks;
    }
    if (change->type == EVENT_SUBMITTED)
        event->failed_in = change->record->spec.failed_in;
    if (change->run && !event->queue) {
        event->queue =
            journal_keep_text(journal, change->run->record.allocation.grants.items->queue);
        event->host = journal_keep_text(journal, change->run->record.allocation.grants.items->host);
    }
    if (change->key && !event->host)
        event->host = journal_keep_text(journal, change->key->host);
    if (change->instance && !event->queue) {
        event->queue = journal_keep_text(journal, change->instance->queue->name);
        event->host = journal_keep_text(journal, change->instance->host->name);
    }
}

/* The flag that an event about a queue sets or clears. */
static enum queue_flag queue_flag_of(enum event_type type)
{
    if (type == EVENT_QUEUE_DISABLED || type == EVENT_QUEUE_ENABLED)
        return QUEUE_DISABLED;
    if (type == EVENT_QUEUE_SUSPENDED || type == EVENT_QUEUE_RESUMED)
        return QUEUE_SUSPENDED;
    return QUEUE_ERROR;
}

/* The events that only set and clear flags of tasks. */
static const struct {
    int64_t set;
    int64_t clear;
} marks[] = {
    [EVENT_SUSPENDED] = { .set = TASK_SUSPENDED },
    [EVENT_RESUMED] = { .clear = TASK_SUSPENDED },
    [EVENT_KILLING] = { .set = TASK_DELETING, .clear = TASK_REQUEUING },
    [EVENT_REQUEUING] = { .set = TASK_REQUEUING },
    [EVENT_EVICTING] = { .set = TASK_REQUEUING | TASK_EVICTED, .clear = TASK_PREEMPTIONS },
    [EVENT_CHECKPOINTED] = { .set = TASK_CHECKPOINTED },
    [EVENT_UNMEETABLE] = { .set = TASK_UNMEETABLE },
};

static void make_change(struct state *state, struct change *change, const struct event *event)
{
    switch (change->type) {
    case EVENT_SUBMITTED:
        submit(state, change);
        break;
    case EVENT_ALTERED:
        alter(state, change);
        break;
    case EVENT_HELD:
        change_flags(state, change, change->holds, 0);
        break;
    case EVENT_RELEASED:
        change_flags(state, change, 0, change->holds);
        break;
    case EVENT_STARTED:
        start(state, change, event);
        break;
    case EVENT_SUSPENDED:
    case EVENT_RESUMED:
    case EVENT_KILLING:
    case EVENT_REQUEUING:
    case EVENT_EVICTING:
    case EVENT_CHECKPOINTED:
    case EVENT_UNMEETABLE:
        change_flags(state, change, marks[change->type].set, marks[change->type].clear);
        break;
    case EVENT_PREEMPTED:
    case EVENT_READMITTED:
        change_flags(state, change, change->preemptions, TASK_PREEMPTIONS);
        break;
    case EVENT_ENDED:
    case EVENT_REQUEUED:
    case EVENT_ERRED:
        end_run(state, change, event);
        break;
    case EVENT_CLEARED:
        change_flags(state, change, 0, TASK_ERROR);
        forget_errors(change->job, &change->tasks);
        break;
    case EVENT_DELETED:
        delete_tasks(state, change, event);
        break;
    case EVENT_FINISHED:
        finish(state, change->job);
        break;
    case EVENT_QUEUE_DISABLED:
    case EVENT_QUEUE_SUSPENDED:
    case EVENT_QUEUE_ERRED:
        change_queue(state, change, queue_flag_of(change->type), 0);
        break;
    case EVENT_QUEUE_ENABLED:
    case EVENT_QUEUE_RESUMED:
    case EVENT_QUEUE_CLEARED:
        change_queue(state, change, 0, queue_flag_of(change->type));
        break;
    case EVENT_USAGE_CLEARED:
        clear_usage(state, change->users);
        break;
    case EVENT_HISTORY_IMPORTED:
        import_apply(state, change->import, event->time);
        break;
    case EVENT_CONFIGURED:
        configure(state, change->setup);
        break;
    case EVENT_RESERVATION_GRANTED:
    case EVENT_RESERVATION_BEGUN:
    case EVENT_RESERVATION_CLOSING:
    case EVENT_RESERVATION_ENDED:
    case EVENT_MAINTENANCE_ADDED:
    case EVENT_MAINTENANCE_BEGUN:
    case EVENT_MAINTENANCE_ENDED:
        reservations_change(state, change);
        break;
    case EVENT_HOST_INVITED:
    case EVENT_HOST_JOINED:
        keys_put(state, change->key);
        break;
    case EVENT_HOST_REVOKED:
        keys_remove(state, event->host);
        break;
    case EVENT_HOST_DRAINED:
    case EVENT_HOST_RESUMED:
        drains_note(state, event);
        break;
    case EVENT_NONE:
        break;
    }
}

void state_apply(struct state *state, struct change *change)
{
    struct journal *journal = state->journal;
    struct event event = { .seq = ++state->counters.event,
                           .time = clock_now(),
                           .type = change->type,
                           .actor = journal_keep_text(journal, change->actor),
                           .host = journal_keep_text(journal, change->host),
                           .holds = change->holds,
                           .reservation = change->reservation ? change->reservation->id : 0,
                           .reason = journal_keep_text(journal, change->reason) };
    if (change->result)
        record_copy(&step_result_schema, &event.result, &change->result->main);
    state->counters_unsaved = true;

    /* Some changes take away what the event describes, and others bring it. */
    describe(journal, &event, change);
    int64_t history_before = state->counters.history;
    make_change(state, change, &event);
    describe(journal, &event, change);
    event.history_count = state->counters.history - history_before;
    event.history_before = event.history_count ? history_before : 0;

    struct job *job = change->job;
    if (job && event_deserves_mail(&event, job_terms(job)->mail_when))
        event.mail_to = journal_keep_text(journal, job_terms(job)->mail_to);
    struct task_range tasks = event.tasks;
    journal_add_event(journal, &event);
    if (!job)
        return;
    conditions_follow(state, change, &tasks);
    state_touch_job(state, job);
    if (job->finished)
        return;
    if (job->running == 0 && job->waiting->spans.count == 0)
        state_apply(state, &(struct change){ .type = EVENT_FINISHED, .job = job });
    else
        state_refresh_job(state, job);
}
