#include "master/orders.h"

#include "master/nodes.h"
#include "master/parts.h"
#include "master/preempt.h"

/* The caller frees each reason. NULL lets the part live. */

static char *reason_for_script(const struct run *run)
{
    const struct part *culprit = parts_find_culprit(run);
    if (run->record.kill_reason || !culprit)
        return xstrdup(run->record.kill_reason);
    return xformat("killed because its part on %s ended: %s", culprit->host,
                   text_or(culprit->result.main.reason, "it failed"));
}

/* A script that has been warned may need its tasks to save its work, so they go after it. */
static char *reason_for_others(const struct master *master, const struct run *run, bool urgent)
{
    const struct part *first = run->parts.items;
    if (first->has_ended)
        return xformat("killed because its job has ended");
    return urgent || !nodes_find(master, first->host) ? reason_for_script(run) : NULL;
}

static void send_order(struct master *master, const struct run *run, const struct part *part,
                       bool urgent, int64_t signal)
{
    const struct node *node = nodes_find(master, part->host);
    if (!node)
        return;
    bool runs_script = part == run->parts.items;
    struct order order = {
        .run = run->record.id,
        .suspended = run_flags(master->state, run) & TASK_SUSPENSIONS,
        .kill_reason =
            runs_script ? reason_for_script(run) : reason_for_others(master, run, urgent),
        .urgent = urgent || !runs_script || part->has_ended,
        .has_nice = run->has_nice,
        .nice = run->nice,
        .requeues = run->record.flags & TASK_REQUEUING,
        .signal = signal,
    };
    if (part->has_ended)
        text_replace(&order.kill_reason, "killed because its host was taken for dead");
    if (runs_script)
        preempt_add_grace(master->state, run, &order);
    else if (run->record.kill_reason)
        order.suspended = false;
    session_reply(node->session, MESSAGE_ORDER, &order);
    free(order.kill_reason);
}

void orders_send_to_part(struct master *master, const struct run *run, const struct part *part,
                         bool urgent)
{
    send_order(master, run, part, urgent, 0);
}

bool orders_send_signal(struct master *master, const struct run *run, int64_t signal)
{
    const struct part *first = run->parts.items;
    if (first->has_ended || !nodes_find(master, first->host))
        return false;
    send_order(master, run, first, false, signal);
    return true;
}

void orders_send(struct master *master, const struct run *run, bool urgent)
{
    ARRAY_EACH(part, &run->parts)
        if (!part->has_ended)
            orders_send_to_part(master, run, part, urgent);
}

void orders_send_on(struct master *master, const char *host)
{
    struct integers ids = parts_list_runs_on(master->state, host);
    ARRAY_EACH(id, &ids)
        orders_send(master, state_find_run(master->state, *id), false);
    ARRAY_CLEAR(&ids);
}
