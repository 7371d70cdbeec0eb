#include "master/preempt.h"

#include <inttypes.h>

#include "base/clock.h"
#include "master/apply.h"
#include "master/nodes.h"
#include "master/orders.h"
#include "model/closure.h"
#include "model/method.h"

/* The queue instance where its script runs. */
static const struct instance *home_of(const struct state *state, const struct run *run)
{
    const struct grant *first = run->record.allocation.grants.items;
    return cluster_find_instance(state->cluster, first->queue, first->host);
}

/* A task that a person has suspended takes nothing from others, and so loses no work. */
static bool is_to_be_requeued(const struct state *state, const struct run *run)
{
    const char *action = instance_setting(home_of(state, run), "preempt_action");
    if (text_equal(action, "suspend") ||
        (run_flags(state, run) & (TASK_SUSPENDED | TASK_QUEUE_SUSPENDED)))
        return false;
    if (text_equal(action, "requeue"))
        return run_is_rerunnable(state, run);
    struct job_record record;
    job_read_record(run->job, &record);
    bool is_batch = !record.spec.interactive;
    record_clear(&job_record_schema, &record);
    return is_batch;
}

/* The state of a queue that gives its tasks one of these causes, or 0. */
static enum queue_flag closure_behind(int64_t causes)
{
    if (causes & TASK_OFF_DUTY)
        return QUEUE_CALENDAR_SUSPENDED;
    if (causes & TASK_SUBORDINATED)
        return QUEUE_SUBORDINATED;
    return causes & TASK_OVERLOADED ? QUEUE_SUSPEND_ALARM : 0;
}

/* It reads on from "the job was". The caller frees it. */
static char *explain(const char *verb, const struct tenant *tenant, int64_t causes)
{
    const char *cause = task_preemption_cause(causes);
    ARRAY_EACH(lodging, &tenant->lodgings) {
        char *detail = closure_reason(lodging->instance, closure_behind(causes));
        if (!detail)
            continue;
        char *text = xformat("%s %s (%s: %s)", verb, cause, lodging->instance->name, detail);
        free(detail);
        return text;
    }
    return xformat("%s %s", verb, cause);
}

static void impose(void *context, struct tenant *tenant, int64_t causes)
{
    struct master *master = context;
    struct run *run = CONTAINER_OF(tenant, struct run, tenant);
    struct change change = {
        .type = EVENT_READMITTED, .job = run->job, .run = run, .preemptions = causes
    };
    char *reason = NULL;
    if (causes) {
        bool requeues = is_to_be_requeued(master->state, run);
        reason = explain(requeues ? "requeued" : "suspended", tenant, causes);
        change.type = requeues ? EVENT_EVICTING : EVENT_PREEMPTED;
        change.reason = reason;
    }
    state_apply(master->state, &change);
    free(reason);
    orders_send(master, run, false);
    /* The start that causes this may be for another host's link. */
    ARRAY_EACH(part, &run->parts) {
        const struct node *node = nodes_find(master, part->host);
        if (node)
            session_post_output(node->session);
    }
}

void preempt_settle(struct master *master)
{
    if (preemption_is_unsettled(master->state->preemption))
        preemption_settle(master->state->preemption, clock_now(), impose, master);
}

int64_t preempt_follow_calendars(struct master *master, int64_t now)
{
    int64_t due = preemption_follow_calendars(master->state->preemption, now);
    preempt_settle(master);
    return due;
}

void preempt_add_grace(const struct state *state, const struct run *run, struct order *order)
{
    if ((run->record.flags & (TASK_EVICTED | TASK_DELETING)) != TASK_EVICTED)
        return;
    const struct config_object *settings = &home_of(state, run)->rules->settings;
    order->grace_signal = method_signal_number(config_get(settings, "preempt_signal"));
    order->grace_seconds = config_get_number(settings, "preempt_grace");
}
