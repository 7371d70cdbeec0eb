/* Deleting, holding, suspending and requeuing jobs and tasks. */
#include <signal.h>

#include "master/allowed_changes.h"
#include "master/apply.h"
#include "master/endings.h"
#include "master/orders.h"
#include "master/preempt.h"
#include "master/requests.h"
#include "master/walk.h"
#include "model/queue_names.h"

/* One action on the chosen tasks of one job. */
struct action {
    struct session *session;
    const struct job_control *control;
    struct job *job;
    bool whole; /* no tasks were named */
    struct task_map waiting;
    ARRAY_OF(struct run *) runs;
};

static void report(const struct action *action, enum verdict verdict,
                   const struct task_range *tasks)
{
    struct outcome outcome = { .verdict = verdict,
                               .job = action->job->sched.id,
                               .actor = action->session->user.name };
    if (tasks)
        outcome.tasks = *tasks;
    session_reply(action->session, MESSAGE_OUTCOME, &outcome);
}

static void report_run(const struct action *action, enum verdict verdict, const struct run *run)
{
    struct task_range task = task_range_single(run->record.task);
    report(action, verdict, action->job->array ? &task : NULL);
}

static struct change change_of(const struct action *action, enum event_type type)
{
    return (struct change){ .type = type,
                            .actor = action->session->user.name,
                            .job = action->job,
                            .holds = action->control->holds };
}

/* Applies an event to the chosen waiting tasks. With `flag`, only to those that have it. */
static bool change_waiting(const struct action *action, enum event_type type, const char *reason,
                           int64_t flag)
{
    bool any = false;
    ARRAY_EACH(span, &action->waiting.spans) {
        if (flag && !(span->flags & flag))
            continue;
        struct change change = change_of(action, type);
        change.tasks = task_map_range(&action->waiting, span);
        change.reason = reason;
        state_apply(action->session->master->state, &change);
        if (!action->whole)
            report(action, VERDICT_DONE, &change.tasks);
        any = true;
    }
    if (any && action->whole)
        report(action, VERDICT_DONE, NULL);
    return any;
}

static void change_run(const struct action *action, struct run *run, enum event_type type,
                       const char *reason)
{
    struct change change = change_of(action, type);
    change.run = run;
    change.reason = reason;
    state_apply(action->session->master->state, &change);
    preempt_settle(action->session->master);
    orders_send(action->session->master, run, action->control->force && type == EVENT_KILLING);
}

/* A manager's -f does not wait for the host, which may be gone or stuck. */
static void delete_run(const struct action *action, struct run *run, const char *reason)
{
    bool force = action->control->force;
    if ((run->record.flags & TASK_DELETING) && !force) {
        report_run(action, VERDICT_ALREADY, run);
        return;
    }
    change_run(action, run, EVENT_KILLING, reason);
    if (!force || !action->session->is_operator) {
        report_run(action, VERDICT_REGISTERED, run);
        return;
    }
    report_run(action, VERDICT_FORCED, run);
    endings_abandon(action->session->master, run);
}

static void delete_tasks(const struct action *action)
{
    const char *user = action->session->user.name;
    char *reason = xformat("killed by %s with qdel%s", user, action->control->force ? " -f" : "");
    ARRAY_EACH(run, &action->runs)
        delete_run(action, *run, reason);
    free(reason);
    reason = xformat("deleted by %s while it was waiting", user);
    change_waiting(action, EVENT_DELETED, reason, 0);
    free(reason);
}

static void change_holds(const struct action *action, enum event_type type)
{
    if (action->control->holds & ~session_holds(action->session)) {
        report(action, VERDICT_NEEDS_MANAGER, NULL);
        return;
    }
    ARRAY_EACH(run, &action->runs) {
        change_run(action, *run, type, NULL);
        if (!action->whole)
            report_run(action, VERDICT_DONE, *run);
    }
    if (!change_waiting(action, type, NULL, 0) && action->whole)
        report(action, VERDICT_DONE, NULL);
}

static void change_suspension(const struct action *action, bool suspend)
{
    ARRAY_EACH(run, &action->runs) {
        bool already = ((*run)->record.flags & TASK_SUSPENDED) == (suspend ? TASK_SUSPENDED : 0);
        if (!already)
            change_run(action, *run, suspend ? EVENT_SUSPENDED : EVENT_RESUMED, NULL);
        report_run(action, already ? VERDICT_ALREADY : VERDICT_DONE, *run);
    }
}

static void requeue(const struct action *action)
{
    const struct state *state = action->session->master->state;
    char *reason = xformat("rescheduled by %s with qmod", action->session->user.name);
    ARRAY_EACH(run, &action->runs) {
        if ((*run)->record.flags & (TASK_DELETING | TASK_REQUEUING)) {
            report_run(action, VERDICT_ALREADY, *run);
        } else if (!action->control->force && !run_is_rerunnable(state, *run)) {
            report_run(action, VERDICT_NOT_RERUNNABLE, *run);
        } else {
            change_run(action, *run, EVENT_REQUEUING, reason);
            report_run(action, VERDICT_DONE, *run);
        }
    }
    free(reason);
}

static void pass_signal(const struct action *action)
{
    ARRAY_EACH(run, &action->runs) {
        bool is_sent = orders_send_signal(action->session->master, *run, action->control->signal);
        report_run(action, is_sent ? VERDICT_DONE : VERDICT_NOT_RUNNING, *run);
    }
}

static void act(const struct action *action)
{
    enum job_action what = action->control->action;
    if (what == ACTION_DELETE) {
        delete_tasks(action);
    } else if (what == ACTION_HOLD || what == ACTION_RELEASE) {
        change_holds(action, what == ACTION_HOLD ? EVENT_HELD : EVENT_RELEASED);
    } else if (what == ACTION_CLEAR_ERROR) {
        if (!change_waiting(action, EVENT_CLEARED, NULL, TASK_ERROR))
            report(action, VERDICT_ALREADY, NULL);
    } else if (action->runs.count == 0) {
        report(action, VERDICT_NOT_RUNNING, NULL);
    } else if (what == ACTION_REQUEUE) {
        requeue(action);
    } else if (what == ACTION_SIGNAL) {
        pass_signal(action);
    } else {
        change_suspension(action, what == ACTION_SUSPEND);
    }
}

static bool runs_in(const struct cluster *cluster, const struct run *run,
                    const struct queue_names *queues)
{
    const struct grant *first = run->record.allocation.grants.items;
    return queues->count == 0 ||
           queue_names_include(queues, cluster_find_instance(cluster, first->queue, first->host));
}

/* Whether changing the selected tasks could split the job into too many spans. */
static bool scatters(const struct task_map *waiting, const struct task_map *selected)
{
    size_t cuts = 0;
    ARRAY_EACH(span, &selected->spans)
        cuts += (task_map_get(waiting, span->first - waiting->step) == span->flags) +
                (task_map_get(waiting, span->last + waiting->step) == span->flags);
    return cuts > 0 && waiting->spans.count + cuts > TASK_MAX_SPANS;
}

static bool control_job(struct session *session, struct job *job, const struct task_range *tasks)
{
    static const struct task_range all = { .first = 1, .last = TASK_MAX, .step = 1 };
    const struct job_control *control = session->request.body;
    struct action action = { .session = session, .control = control, .job = job };
    const struct task_range *chosen = tasks->first ? tasks : &all;
    action.whole = !tasks->first || !job->array;
    const struct cluster *cluster = session->master->state->cluster;
    struct queue_names queues = { 0 };
    if (job->running)
        queues = queue_names_create(cluster, &control->queues);
    struct run *run;
    TAILQ_FOREACH(run, &job->runs, in_job)
        if (task_range_contains(chosen, run->record.task) && runs_in(cluster, run, &queues))
            *ARRAY_PUSH(&action.runs) = run;
    queue_names_clear(&queues);

    if (control->queues.count && action.runs.count == 0)
        return true;
    if (!session_controls(session, job))
        report(&action, VERDICT_DENIED, NULL);
    else if (task_map_select(job->waiting, chosen, &action.waiting) < 0 ||
             scatters(job->waiting, &action.waiting))
        report(&action, VERDICT_TOO_SCATTERED, chosen);
    else if (action.runs.count == 0 && action.waiting.spans.count == 0)
        report(&action, VERDICT_NO_SUCH_TASK, chosen);
    else
        act(&action);
    task_map_clear(&action.waiting);
    ARRAY_CLEAR(&action.runs);
    return !journal_is_ample(session->master->journal);
}

static void report_unmatched(struct session *session, const struct target *target)
{
    if (((const struct job_control *)session->request.body)->queues.count)
        return; /* a queue may well be empty */
    struct outcome outcome = { .verdict = VERDICT_NOT_FOUND,
                               .job = target->job,
                               .name = target->name,
                               .actor = session->user.name };
    session_reply(session, MESSAGE_OUTCOME, &outcome);
}

static int control_jobs(struct session *session, void *request, struct drover_error *err)
{
    struct job_control *control = request;
    if (control->own_holds_only)
        control->holds &= session_holds(session);
    if (control->action < ACTION_DELETE || control->action > ACTION_SIGNAL ||
        (control->holds & ~TASK_MANUAL_HOLDS))
        return INVALID(err, "this master does not know that action or hold; upgrade it");
    if (control->action == ACTION_SIGNAL && (control->signal < 1 || control->signal >= NSIG))
        return INVALID(err, "the request names no valid signal");
    if (control->selection.targets.count == 0 && control->selection.users.count == 0)
        return INVALID(err, "the request names neither jobs nor users");
    if (control->holds && !session->is_operator && allowed_changes_check_one(session, "h", err) < 0)
        return -1;
    /*
     * The scheduler runs between slices. Going from the newest job to the oldest keeps it from
     * starting a doomed job in the slot, or after the predecessor, that was just deleted.
     */
    struct walker walker = { .visit = control_job,
                             .unmatched = report_unmatched,
                             .backwards = control->action == ACTION_DELETE };
    return walk_slice(session->work, session, &control->selection, &walker, err);
}

const struct request_handler control_jobs_handler = { .serve = control_jobs,
                                                      .work_size = sizeof(struct walk),
                                                      .changes = true };
