#include "cli/control.h"
#include "base/paths.h"

#include <inttypes.h>
#include <sys/param.h>

int control_parse_holds(const char *letters, int64_t *holds, struct drover_error *err)
{
    for (const char *letter = letters; *letter; letter++) {
        if (*letter == 'u')
            *holds |= TASK_HOLD_USER;
        else if (*letter == 'o')
            *holds |= TASK_HOLD_OPERATOR;
        else if (*letter == 's')
            *holds |= TASK_HOLD_SYSTEM;
        else if (*letter != ',')
            return INVALID(err, "\"%s\" is not made of the letters u, o and s", letters);
    }
    return 0;
}

struct label control_own_host(const struct drover_client *client)
{
    struct drover_error ignored;
    char *host = cluster_host_name(client->root, &ignored);
    struct label label = label_format("%s", text_or(host, "localhost"));
    free(host);
    return label;
}

void control_report_missing(const struct target *target)
{
    if (target->job)
        say("denied: job \"%" PRId64 "\" does not exist", target->job);
    else if (target->name)
        say("The job %s does not exist", target->name);
    else
        say("There is no job registered for the given users");
}

static struct label subject_of(const struct outcome *outcome)
{
    if (!outcome->tasks.first)
        return label_format("job %" PRId64, outcome->job);
    if (task_range_count(&outcome->tasks) == 1)
        return label_format("job-array task %" PRId64 ".%" PRId64, outcome->job,
                            outcome->tasks.first);
    return label_format("job-array tasks %s of job %" PRId64,
                        task_range_format(&outcome->tasks).text, outcome->job);
}

static void report_done(enum job_action action, const char *actor, const char *host,
                        const char *subject)
{
    if (action == ACTION_DELETE)
        say("%s has deleted %s", actor, subject);
    else if (action == ACTION_SUSPEND || action == ACTION_RESUME)
        say("%s - %s %s", actor, action == ACTION_SUSPEND ? "suspended" : "unsuspended", subject);
    else if (action == ACTION_REQUEUE)
        say("Pushed rescheduling of %s", subject);
    else if (action == ACTION_CLEAR_ERROR)
        say("%s@%s cleared error state of %s", actor, host, subject);
    else
        say("modified hold of %s", subject);
}

static const char *state_already_in(enum job_action action)
{
    switch (action) {
    case ACTION_SUSPEND:
        return "already suspended";
    case ACTION_RESUME:
        return "already unsuspended";
    case ACTION_CLEAR_ERROR:
        return "not in error state";
    case ACTION_REQUEUE:
        return "already being rescheduled or deleted";
    default:
        return "already in deletion";
    }
}

static void report_not_found(enum job_action action, const struct outcome *outcome)
{
    bool is_for_qmod = action != ACTION_DELETE && action != ACTION_HOLD && action != ACTION_RELEASE;
    if (is_for_qmod && outcome->job)
        say("invalid queue or job \"%" PRId64 "\"", outcome->job);
    else
        control_report_missing(&(struct target){ .job = outcome->job, .name = outcome->name });
}

static enum trouble report(enum job_action action, const char *host, const struct outcome *outcome)
{
    struct label subject = subject_of(outcome);
    switch (outcome->verdict) {
    case VERDICT_DONE:
        report_done(action, outcome->actor, host, subject.text);
        return TROUBLE_NONE;
    case VERDICT_REGISTERED:
        say("%s has registered the %s for deletion", outcome->actor, subject.text);
        return TROUBLE_NONE;
    case VERDICT_FORCED:
        say("%s forced the deletion of %s", outcome->actor, subject.text);
        return TROUBLE_NONE;
    case VERDICT_ALREADY:
        if (action == ACTION_SUSPEND || action == ACTION_RESUME)
            say("%s - %s is %s", outcome->actor, subject.text, state_already_in(action));
        else
            say("%s is %s", subject.text, state_already_in(action));
        return TROUBLE_NONE;
    case VERDICT_NOT_FOUND:
        report_not_found(action, outcome);
        return TROUBLE_NOT_FOUND;
    case VERDICT_NO_SUCH_TASK:
        say("job \"%" PRId64 "\" task \"%s\" does not exist", outcome->job,
            task_range_format_short(&outcome->tasks).text);
        return TROUBLE_NOT_FOUND;
    case VERDICT_DENIED:
        say("%s - you do not have the necessary privileges to %s the job \"%" PRId64 "\"",
            outcome->actor, action == ACTION_DELETE ? "delete" : "change", outcome->job);
        return TROUBLE_DENIED;
    case VERDICT_NEEDS_MANAGER:
        say("denied: \"%s\" must be a manager to change operator and system holds", outcome->actor);
        return TROUBLE_DENIED;
    case VERDICT_NOT_RUNNING:
        say("%s is not running", subject.text);
        return TROUBLE_OTHER;
    case VERDICT_NOT_RERUNNABLE:
        say("%s is not rerunnable; submit it with -r y, or add -f", subject.text);
        return TROUBLE_OTHER;
    default:
        say("%s are too scattered: a step may pick %d tasks at a time, and a job may fall into %d "
            "pieces",
            subject.text, TASK_MAX_SCATTERED, TASK_MAX_SPANS);
        return TROUBLE_OTHER;
    }
}

/* The master deletes from the last job to the first; people expect to read it the other way. */
static enum trouble report_all(enum job_action action, const char *host,
                               const struct outcomes *outcomes)
{
    enum trouble worst = TROUBLE_NONE;
    for (size_t left = outcomes->count; left > 0;) {
        size_t first = action == ACTION_DELETE ? left - 1 : 0;
        while (first > 0 && outcomes->items[first].job &&
               outcomes->items[first - 1].job == outcomes->items[first].job)
            first--;
        for (size_t i = first; i < left; i++) {
            enum trouble trouble = report(action, host, &outcomes->items[i]);
            worst = MAX(worst, trouble);
        }
        left = first;
    }
    return worst;
}

enum trouble control_jobs(struct drover_client *client, const struct job_control *control)
{
    struct outcomes outcomes = { 0 };
    struct drover_error err;
    int status =
        client_call(client, MESSAGE_CONTROL_JOBS, control, MESSAGE_OUTCOME, &outcomes, &err);
    enum trouble trouble = report_all(control->action, control_own_host(client).text, &outcomes);
    records_clear(&outcome_schema, &outcomes);
    if (status < 0)
        complain(&err, EXIT_FAILURE);
    return status < 0 ? TROUBLE_OTHER : trouble;
}
