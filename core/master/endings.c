#include "master/endings.h"

#include <inttypes.h>
#include <signal.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/log.h"
#include "master/apply.h"
#include "master/checkpoints.h"
#include "master/hooks.h"
#include "master/nodes.h"
#include "master/orders.h"
#include "master/parts.h"
#include "master/retries.h"
#include "master/run_licenses.h"
#include "master/suspects.h"

/* A job that keeps asking to be run again would otherwise do so a thousand times a second. */
#define SHORTEST_RERUN_CYCLE MS_PER_SECOND

static bool is_interactive(const struct job *job)
{
    return job_terms(job)->interactive;
}

/* Only Grid Engine gives a meaning to exit statuses, and LSF has no error state for a bad path. */
static bool ends_in_dialect(const struct run *run, const struct run_result *result)
{
    struct job_record record;
    job_read_record(run->job, &record);
    int64_t dialect = record.spec.dialect.kind;
    record_clear(&job_record_schema, &record);
    if (result->outcome == RUN_CANNOT_START)
        return dialect == DIALECT_LSF;
    return dialect != DIALECT_GRID_ENGINE && result->outcome == RUN_ENDED && !result->main.failed;
}

static enum event_type judge(const struct state *state, const struct run *run,
                             const struct run_result *result)
{
    const struct step_result *main = &result->main;
    bool is_plain = result->outcome == RUN_ENDED && main->exit_status != EXIT_REQUEUE &&
                    main->exit_status != EXIT_ERROR && !(run->record.flags & TASK_REQUEUING);
    if (is_plain || (run->record.flags & TASK_DELETING) || run->may_live_on ||
        is_interactive(run->job) || ends_in_dialect(run, result))
        return EVENT_ENDED;
    if (result->outcome == RUN_HOST_FAULT || result->outcome == RUN_QUEUE_FAULT ||
        result->outcome == RUN_SENT_BACK)
        return EVENT_REQUEUED;
    if (result->outcome == RUN_CANNOT_START || result->outcome == RUN_REJECTED)
        return EVENT_ERRED;
    if (result->outcome == RUN_PRE_FAILED)
        return retries_attempt(run) < retries_allowed(state) ? EVENT_REQUEUED : EVENT_ERRED;
    if ((run->record.flags & TASK_REQUEUING) && main->failed)
        return EVENT_REQUEUED;
    if (result->outcome == RUN_LOST)
        return run_is_rerunnable(state, run) ? EVENT_REQUEUED : EVENT_ENDED;
    if (!main->failed && main->exit_status == EXIT_REQUEUE)
        return EVENT_REQUEUED;
    return !main->failed && main->exit_status == EXIT_ERROR ? EVENT_ERRED : EVENT_ENDED;
}

/* Gives the accounting record the code and reason for what the job itself asked for. */
static void amend(struct run_result *result, enum event_type type)
{
    struct step_result *main = &result->main;
    if (result->outcome != RUN_ENDED || type == EVENT_ENDED)
        return;
    if (!main->failed)
        text_replace(&main->reason,
                     type == EVENT_ERRED
                         ? "it exited with status 100, which asks for the error state"
                         : "it exited with status 99, which asks to be run again");
    main->failed = type == EVENT_ERRED ? FAILURE_APPLICATION : FAILURE_REQUEUED;
}

/* A job that the licence server has turned away goes back as if a method had sent it. */
static void note_denial(const struct run *run, struct run_result *result)
{
    struct step_result *main = &result->main;
    if (result->outcome != RUN_ENDED || !run_licenses_were_denied(run, main) ||
        (run->record.flags & TASK_DELETING) || run->may_live_on || is_interactive(run->job))
        return;
    result->outcome = RUN_SENT_BACK;
    main->failed = FAILURE_REQUEUED;
    free(main->reason);
    main->reason = xformat("it exited with status %" PRId64 ", which means that it was denied %s",
                           main->exit_status, run->record.allocation.licenses);
}

static void raise_alarm(struct state *state, const char *name, const char *reason)
{
    struct host *host = cluster_find_host(state->cluster, name);
    if (!host || host->fault)
        return;
    host->fault = xstrdup(text_or(reason, "it could not start a job"));
    log_host_warning(name, "host %s takes no jobs until its next load report: %s", name,
                     host->fault);
}

static void number_attempt(const struct state *state, const struct run *run, char **reason)
{
    char *numbered = xformat("%s, in attempt %" PRId64 " of %" PRId64, text_or(*reason, ""),
                             retries_attempt(run), retries_allowed(state));
    free(*reason);
    *reason = numbered;
}

static void put_queue_in_error(struct state *state, const struct run *run, const char *cause)
{
    const struct grant *first = run->record.allocation.grants.items;
    struct instance *instance = cluster_find_instance(state->cluster, first->queue, first->host);
    if (!instance || (instance->flags & QUEUE_ERROR))
        return;
    char *reason =
        xformat("job %s: %s",
                job_task_label(run->record.job, run->job->array, run->record.task).text, cause);
    log_about(DROVER_LOG_WARNING, run->record.job, first->host,
              "queue %s takes no jobs until qmod -cq: %s", instance->name, reason);
    state_apply(state, &(struct change){
                           .type = EVENT_QUEUE_ERRED, .reason = reason, .instance = instance });
    free(reason);
}

/* A host keeps a result until it hears FORGET, and that leaves only after the commit. */
static void release_results(const struct master *master, const struct run *run)
{
    ARRAY_EACH(part, &run->parts) {
        const struct node *node = part->is_reported ? nodes_find(master, part->host) : NULL;
        if (node)
            session_reply(node->session, MESSAGE_FORGET, &(struct run_reference){ run->record.id });
    }
}

/* It may amend the result. */
static void conclude(struct master *master, struct run *run, struct run_result *result)
{
    struct state *state = master->state;
    enum event_type type = judge(state, run, result);
    /* DRMAA has no error state, and a program would wait for ever for such a task. */
    if (type == EVENT_ERRED && job_terms(run->job)->drmaa_session)
        type = EVENT_ENDED;
    amend(result, type);
    if (result->is_checkpointed)
        checkpoints_note_taken(state, run);
    if (result->outcome == RUN_PRE_FAILED && type != EVENT_ENDED)
        number_attempt(state, run, &result->main.reason);
    if (result->disable_reason)
        hooks_disable_host(state, run->record.allocation.grants.items->host,
                           result->disable_reason);
    if (result->queue_error)
        put_queue_in_error(state, run, result->queue_error);
    int64_t now = clock_now();
    if (result->outcome == RUN_LOST && !result->main.start_time)
        result->main.start_time = run->record.start_time;
    /* The clock may have been set back since the start. */
    if (!result->main.end_time)
        result->main.end_time = MAX(now, result->main.start_time);
    if (type == EVENT_REQUEUED && result->outcome != RUN_HOST_FAULT &&
        (run->record.flags & TASK_RESTARTED) && !job_delayed_until(run->job))
        state_delay_job(state, run->job, MIN(run->record.start_time, now) + SHORTEST_RERUN_CYCLE);
    release_results(master, run);
    state_apply(state, &(struct change){ .type = type,
                                         .reason = result->main.reason,
                                         .job = run->job,
                                         .run = run,
                                         .result = result });
}

void endings_conclude(struct master *master, struct run *run)
{
    struct run_result whole = parts_merge_results(run);
    conclude(master, run, &whole);
    record_clear(&run_result_schema, &whole);
}

void endings_send_back(struct master *master, struct run *run, const char *reason)
{
    struct run_result *result = &run->parts.items->result;
    result->outcome = RUN_SENT_BACK;
    result->main.failed = FAILURE_REQUEUED;
    text_replace(&result->main.reason, reason);
    endings_conclude(master, run);
}

/* Whether a batch run on one host has come to a bad end that nobody asked for. */
static bool has_failed_by_itself(const struct run *run, const struct run_result *result)
{
    const struct step_result *main = &result->main;
    bool has_failed = result->outcome == RUN_ENDED && main->exit_status &&
                      main->exit_status != EXIT_REQUEUE && main->exit_status != EXIT_ERROR &&
                      (!main->failed || main->failed == FAILURE_KILLED);
    return (has_failed || result->outcome == RUN_CANNOT_START) && run->parts.count == 1 &&
           !(run->record.flags & (TASK_DELETING | TASK_REQUEUING)) && !run->may_live_on &&
           !is_interactive(run->job);
}

static void end_part(struct master *master, struct run *run, struct part *part,
                     struct run_result *result)
{
    if (part->has_ended)
        return;
    part->has_ended = true;
    part->result = *result;
    *result = (struct run_result){ 0 };
    if (part->result.outcome == RUN_HOST_FAULT)
        raise_alarm(master->state, part->host, part->result.main.reason);
    if (!parts_have_ended(run)) {
        /* Only these two ends change what the others are to do. */
        if (part == run->parts.items || part == parts_find_culprit(run))
            orders_send(master, run, false);
        return;
    }
    if (!parts_find_culprit(run))
        note_denial(run, &run->parts.items->result);
    if (!has_failed_by_itself(run, &part->result) || !suspects_take(master, run, &part->result))
        endings_conclude(master, run);
}

void endings_take(struct master *master, struct run *run, struct part *part,
                  struct run_result *result)
{
    part->is_reported = true;
    end_part(master, run, part, result);
}

void endings_fail(struct master *master, struct run *run, struct part *part,
                  enum run_outcome outcome, const char *reason)
{
    struct run_result result = run_result_failed(run->record.id, outcome, reason);
    result.main.usage = part->usage;
    end_part(master, run, part, &result);
    record_clear(&run_result_schema, &result);
}

void endings_abandon(struct master *master, struct run *run)
{
    /* One that only waited for a verdict on its host has a true result. */
    if (parts_have_ended(run)) {
        endings_conclude(master, run);
        return;
    }
    struct run_result result = { .run = run->record.id,
                                 .main = { .start_time = run->record.start_time,
                                           .exit_status = EXIT_SIGNAL_BASE + SIGKILL,
                                           .signal = SIGKILL,
                                           .failed = FAILURE_KILLED,
                                           .reason = xstrdup(run->record.kill_reason),
                                           .usage = run->usage } };
    conclude(master, run, &result);
    record_clear(&run_result_schema, &result);
}
