/* qmod: changes the states of jobs and queues. */
#include <ctype.h>

#include "cli/control.h"
#include "cli/flags.h"

enum {
    FLAG_CJ,
    FLAG_CQ,
    FLAG_C,
    FLAG_RJ,
    FLAG_RQ,
    FLAG_R,
    FLAG_SJ,
    FLAG_SQ,
    FLAG_S,
    FLAG_USJ,
    FLAG_USQ,
    FLAG_US,
    FLAG_D,
    FLAG_E,
    FLAG_F,
    FLAG_T,
    FLAG_REASON,
};

static const struct flag flags[] = {
    [FLAG_CJ] = { "-cj", "JOB,...", "clear the error state of jobs, so that they try again" },
    [FLAG_CQ] = { "-cq", "QUEUE,...", "clear the error state of queues" },
    [FLAG_C] = { "-c", "JOB|QUEUE,...", "-cj for ids, -cq for names" },
    [FLAG_RJ] = { "-rj", "JOB,...", "kill running jobs, and run them again" },
    [FLAG_RQ] = { "-rq", "QUEUE,...", "the same for all jobs in queues" },
    [FLAG_R] = { "-r", "JOB|QUEUE,...", "-rj for ids, -rq for names" },
    [FLAG_SJ] = { "-sj", "JOB,...", "suspend running jobs" },
    [FLAG_SQ] = { "-sq", "QUEUE,...", "suspend queues and their jobs" },
    [FLAG_S] = { "-s", "JOB|QUEUE,...", "-sj for ids, -sq for names" },
    [FLAG_USJ] = { "-usj", "JOB,...", "resume jobs" },
    [FLAG_USQ] = { "-usq", "QUEUE,...", "resume queues" },
    [FLAG_US] = { "-us", "JOB|QUEUE,...", "-usj for ids, -usq for names" },
    [FLAG_D] = { "-d", "QUEUE,...", "start no more jobs in queues" },
    [FLAG_E] = { "-e", "QUEUE,...", "enable queues again" },
    [FLAG_F] = { "-f", NULL, "with -rj and -rq, even jobs that are not rerunnable" },
    [FLAG_T] = { "-t", "FIRST[-LAST[:STEP]]", "only these tasks of the job before it" },
    [FLAG_REASON] = { "--reason", "TEXT",
                      "why the queues are changed; qstat -explain shows that of -d" },
};

/* A flag, and what it applies to. */
struct step {
    int flag;
    struct selection jobs;
    struct texts queues;
};

struct plan {
    ARRAY_OF(struct step) steps;
    bool force;
    char *reason;
};

static int add_operands(struct step *step, const char *list, struct drover_error *err)
{
    int flag = step->flag;
    bool either = flag == FLAG_C || flag == FLAG_R || flag == FLAG_S || flag == FLAG_US;
    bool jobs = flag == FLAG_CJ || flag == FLAG_RJ || flag == FLAG_SJ || flag == FLAG_USJ;
    struct texts items = { 0 };
    flags_add_list(&items, list);
    int status = items.count ? 0 : INVALID(err, "the list is empty");
    for (size_t i = 0; status == 0 && i < items.count; i++) {
        if (jobs || (either && isdigit((unsigned char)*items.items[i])))
            status = flags_add_targets(&step->jobs, items.items[i], err);
        else
            texts_add(&step->queues, items.items[i]);
    }
    texts_clear(&items);
    return status;
}

static int take(void *context, int which, const char *argument, struct drover_error *err)
{
    struct plan *plan = context;
    if (which == FLAG_F) {
        plan->force = true;
        return 0;
    }
    if (which == FLAG_REASON) {
        text_replace(&plan->reason, argument);
        return 0;
    }
    if (which == FLAG_T) {
        struct selection none = { 0 };
        return flags_limit_last_target(
            plan->steps.count ? &plan->steps.items[plan->steps.count - 1].jobs : &none, argument,
            err);
    }
    if (which != FLAG_OPERAND)
        ARRAY_PUSH(&plan->steps)->flag = which;
    if (plan->steps.count == 0)
        return flags_refuse_operand(argument, err);
    return add_operands(&plan->steps.items[plan->steps.count - 1], argument, err);
}

static bool report_queue(const struct outcome *outcome, const char *host, const char *state)
{
    if (outcome->verdict == VERDICT_DONE)
        say("%s@%s changed state of \"%s\" (%s)", outcome->actor, host, outcome->name, state);
    else if (outcome->verdict == VERDICT_ALREADY)
        say("Queue instance \"%s\" is already in the specified state: %s", outcome->name, state);
    else if (outcome->verdict == VERDICT_DENIED)
        say("%s - you have no permission to modify queue \"%s\"", outcome->actor, outcome->name);
    else
        say("invalid queue \"%s\"", outcome->name);
    return outcome->verdict == VERDICT_DONE || outcome->verdict == VERDICT_ALREADY;
}

static bool change_queues(struct drover_client *client, const struct texts *queues, char *reason,
                          enum event_type change, const char *state)
{
    struct queue_control control = { .change = change, .patterns = *queues, .reason = reason };
    struct outcomes outcomes = { 0 };
    struct drover_error err;
    bool good = client_call(client, MESSAGE_CONTROL_QUEUES, &control, MESSAGE_OUTCOME, &outcomes,
                            &err) == 0;
    if (!good)
        complain(&err, EXIT_FAILURE);
    struct label host = control_own_host(client);
    ARRAY_EACH(outcome, &outcomes)
        good = report_queue(outcome, host.text, state) && good;
    records_clear(&outcome_schema, &outcomes);
    return good;
}

static bool find_queues(struct drover_client *client, const struct texts *queues)
{
    struct queue_rows rows = { 0 };
    struct drover_error err;
    int status =
        client_call(client, MESSAGE_LIST_QUEUES, &(struct request){ .hard_queues = *queues },
                    MESSAGE_QUEUE_ROW, &rows, &err);
    bool found = status == 0 && rows.count > 0;
    if (status < 0)
        complain(&err, EXIT_FAILURE);
    else if (!found)
        say("invalid queue \"%s\"", queues->items[0]);
    records_clear(&queue_row_schema, &rows);
    return found;
}

static bool requeue_in(struct drover_client *client, const struct texts *queues, bool force)
{
    struct job_control control = { .action = ACTION_REQUEUE, .force = force, .queues = *queues };
    texts_add(&control.selection.users, "*");
    bool good = find_queues(client, queues) && control_jobs(client, &control) == TROUBLE_NONE;
    texts_clear(&control.selection.users);
    return good;
}

static enum job_action action_of(int flag)
{
    if (flag <= FLAG_C)
        return ACTION_CLEAR_ERROR;
    if (flag <= FLAG_R)
        return ACTION_REQUEUE;
    return flag <= FLAG_S ? ACTION_SUSPEND : ACTION_RESUME;
}

static bool act_on_queues(struct drover_client *client, const struct step *step,
                          const struct plan *plan)
{
    if (step->flag == FLAG_D)
        return change_queues(client, &step->queues, plan->reason, EVENT_QUEUE_DISABLED, "disabled");
    if (step->flag == FLAG_E)
        return change_queues(client, &step->queues, plan->reason, EVENT_QUEUE_ENABLED, "enabled");
    switch (action_of(step->flag)) {
    case ACTION_CLEAR_ERROR:
        return change_queues(client, &step->queues, plan->reason, EVENT_QUEUE_CLEARED, "no error");
    case ACTION_REQUEUE:
        return requeue_in(client, &step->queues, plan->force);
    case ACTION_SUSPEND:
        return change_queues(client, &step->queues, plan->reason, EVENT_QUEUE_SUSPENDED,
                             "suspended");
    default:
        return change_queues(client, &step->queues, plan->reason, EVENT_QUEUE_RESUMED,
                             "unsuspended");
    }
}

static int carry_out(struct drover_client *client, const struct plan *plan)
{
    bool good = plan->steps.count > 0;
    if (!good)
        say_on_stderr("qmod: nothing to do; --help lists the options");
    ARRAY_EACH(step, &plan->steps) {
        struct job_control control = { .action = action_of(step->flag),
                                       .selection = step->jobs,
                                       .force = plan->force };
        if (plan->reason &&
            (step->jobs.targets.count || step->flag == FLAG_RQ || step->flag == FLAG_R)) {
            say_on_stderr("qmod: --reason goes only with changes to the states of queues");
            return EXIT_FAILURE;
        }
        if (step->jobs.targets.count)
            good = control_jobs(client, &control) == TROUBLE_NONE && good;
        if (step->queues.count)
            good = act_on_queues(client, step, plan) && good;
    }
    return good ? EXIT_SUCCESS : EXIT_FAILURE;
}

int qmod_main(struct drover_client *client, char **words)
{
    static const struct syntax syntax = {
        "qmod OPTION...",
        "Changes the states of jobs and queues. QUEUE is NAME[@HOST], or a pattern.\n",
        FLAGS(flags), .take = take
    };
    struct plan plan = { 0 };
    int status = flags_parse(&syntax, words, &plan);
    if (status == FLAGS_PROCEED)
        status = carry_out(client, &plan);
    ARRAY_EACH(step, &plan.steps) {
        record_clear(&selection_schema, &step->jobs);
        texts_clear(&step->queues);
    }
    ARRAY_CLEAR(&plan.steps);
    free(plan.reason);
    return status;
}
