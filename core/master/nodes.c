#include "master/nodes.h"

#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"
#include "master/checkpoints.h"
#include "master/endings.h"
#include "master/hooks.h"
#include "master/preempt.h"
#include "master/requests.h"
#include "master/starts.h"
#include "model/load.h"

enum {
    MAX_FAULTS_LOGGED = 10
};

struct node *nodes_find(const struct master *master, const char *host)
{
    return map_get_text(&master->nodes, host);
}

static const char *host_of(const struct run *run)
{
    return run->record.allocation.grants.items->host;
}

void nodes_send_order(struct master *master, const struct run *run, bool urgent)
{
    const struct node *node = nodes_find(master, host_of(run));
    struct order order = {
        .run = run->record.id,
        .suspended = run_flags(master->state, run) & TASK_SUSPENSIONS,
        .kill_reason = run->record.kill_reason,
        .urgent = urgent,
        .has_nice = run->has_nice,
        .nice = run->nice,
        .requeues = run->record.flags & TASK_REQUEUING,
    };
    preempt_add_grace(master->state, run, &order);
    if (node)
        session_reply(node->session, MESSAGE_ORDER, &order);
}

/* By number, so that the caller may end them as it goes. */
static struct integers runs_on(const struct state *state, const char *host)
{
    struct integers ids = { 0 };
    size_t position = 0;
    for (const struct run *run; (run = map_next(&state->runs, &position));)
        if (strcmp(host_of(run), host) == 0)
            *ARRAY_PUSH(&ids) = run->record.id;
    ARRAY_SORT(&ids, compare_integers);
    return ids;
}

void nodes_send_orders_on(struct master *master, const char *host)
{
    struct integers ids = runs_on(master->state, host);
    ARRAY_EACH(id, &ids)
        nodes_send_order(master, state_find_run(master->state, *id), false);
    ARRAY_CLEAR(&ids);
}

static void send_welcome(const struct node *node)
{
    const struct state *state = node->session->master->state;
    const struct host *host = cluster_find_host(state->cluster, node->name);
    struct welcome welcome = { .epoch = state->counters.epoch,
                               .executor = xstrdup(host_setting(host, "executor")) };
    struct drover_error impossible;
    parse_duration(host_setting(host, "load_report_time"), &welcome.load_report_seconds,
                   &impossible);
    value_items(host_setting(host, "sensors"), &welcome.sensors);
    for (size_t i = 0; i < host_config_kind.attribute_count; i++) {
        const char *name = host_config_kind.attributes[i].name;
        settings_put(&welcome.settings, name, host_setting(host, name));
    }
    session_reply(node->session, MESSAGE_WELCOME, &welcome);
    record_clear(&welcome_schema, &welcome);
}

void nodes_send_config(struct master *master)
{
    size_t position = 0;
    for (const struct node *node; (node = map_next(&master->nodes, &position));)
        send_welcome(node);
}

/* A run that the host does not have either never reached it, or was wiped out by a reboot. */
static void recover_missing_run(struct node *node, struct run *run)
{
    struct master *master = node->session->master;
    if (!text_equal(run->record.boot_id, node->boot_id)) {
        endings_fail(master, run, RUN_LOST, "its host was rebooted");
    } else if (run->record.flags & TASK_DELETING) {
        endings_abandon(master, run);
    } else {
        starts_send(node, run);
        nodes_send_order(master, run, false);
    }
}

/* Brings master and host to agree on what runs there, whatever either of them missed. */
static void reconcile(struct node *node, struct integers *present)
{
    struct master *master = node->session->master;
    ARRAY_SORT(present, compare_integers);
    ARRAY_EACH(id, present) {
        struct order order = { .run = *id, .kill_reason = "killed with qdel -f", .urgent = true };
        if (!state_find_run(master->state, *id))
            session_reply(node->session, MESSAGE_ORDER, &order);
    }
    struct integers expected = runs_on(master->state, node->name);
    ARRAY_EACH(id, &expected) {
        struct run *run = state_find_run(master->state, *id);
        if (integers_contain(present, *id))
            nodes_send_order(master, run, false);
        else
            recover_missing_run(node, run);
    }
    ARRAY_CLEAR(&expected);
}

static int hello(struct session *session, void *request, struct drover_error *err)
{
    struct hello *greeting = request;
    struct master *master = session->master;
    if (session->user.uid != geteuid())
        return DENIED(err, "an execd must run as the same user as the master");
    if (!cluster_find_host(master->state->cluster, greeting->host))
        return NOT_FOUND(err, "host \"%s\" is not in the configuration", greeting->host);
    /* Whatever the old link still has to say comes first. The execd will ask again. */
    if (nodes_find(master, greeting->host))
        return FAIL_AS(err, DROVER_ERROR_AGAIN, "host \"%s\" is connected already", greeting->host);

    struct node *node = xalloc(sizeof *node);
    *node = (struct node){ .session = session,
                           .name = xstrdup(greeting->host),
                           .boot_id = xstrdup(greeting->boot_id) };
    map_put_text(&master->nodes, node->name, node);
    session->node = node;
    log_info("host %s has joined, with %zu runs", node->name, greeting->runs.count);
    send_welcome(node);
    reconcile(node, &greeting->runs);
    return REQUEST_DONE;
}

const struct request_handler hello_handler = { .serve = hello, .changes = true };

void node_leave(struct node *node)
{
    struct master *master = node->session->master;
    struct host *host = cluster_find_host(master->state->cluster, node->name);
    if (host) {
        if (host->up && !master->fault)
            hooks_tell_of_host(master, host->name, false);
        host->up = false;
        host_set_load(host, &(struct load_values){ 0 }, clock_now(), NULL);
        preemption_note_load(master->state->preemption, host);
        backlog_wake(master->state->backlog, WAIT_FOR_ANYTHING);
    }
    if (!master->stopping)
        log_warning("host %s has left; its jobs keep their slots", node->name);
    map_remove(&master->nodes, node->name, strlen(node->name));
    node->session->node = NULL;
    free(node->name);
    free(node->boot_id);
    texts_clear(&node->load_faults);
    free(node);
}

/* Takes over the list. Each fault is logged once for as long as it lasts. */
static void log_load_faults(struct node *node, struct texts *faults)
{
    for (size_t i = 0; i < faults->count && i < MAX_FAULTS_LOGGED; i++)
        if (!texts_contain(&node->load_faults, faults->items[i]))
            log_warning("host %s reports a load value that is ignored: %s", node->name,
                        faults->items[i]);
    texts_clear(&node->load_faults);
    node->load_faults = *faults;
}

/* A report also ends an alarm, so a host that could not start a job is tried again now and then. */
static void take_load(struct node *node, const struct load_report *report)
{
    struct state *state = node->session->master->state;
    struct host *host = cluster_find_host(state->cluster, node->name);
    if (!host)
        return;
    struct texts faults = { 0 };
    bool setup_changed =
        host_set_load(host, &report->values, clock_now(), &faults) || !host->up || host->fault;
    log_load_faults(node, &faults);
    if (!host->up)
        hooks_tell_of_host(node->session->master, host->name, true);
    host->up = true;
    text_replace(&host->fault, NULL);
    preemption_note_load(state->preemption, host);
    backlog_wake(state->backlog, WAIT_FOR_LOAD | (setup_changed ? WAIT_FOR_SETUP : 0));
}

/* A host may speak only of its own runs. */
static struct run *find_own_run(const struct node *node, int64_t id)
{
    struct run *run = state_find_run(node->session->master->state, id);
    return run && strcmp(host_of(run), node->name) == 0 ? run : NULL;
}

static void take_usage(const struct node *node, const struct usage_report *report)
{
    struct run *run = find_own_run(node, report->run);
    if (!run)
        return;
    run->usage = report->usage;
    ledger_report(&run->occupant.entry, &run->usage);
    if (report->is_checkpointed)
        checkpoints_note_taken(node->session->master->state, run);
}

/* The host keeps a result until it hears FORGET, and that leaves only after the commit. */
static void take_result(const struct node *node, struct run_result *result)
{
    struct run *run = find_own_run(node, result->run);
    if (run)
        endings_conclude(node->session->master, run, result);
    session_reply(node->session, MESSAGE_FORGET, &(struct run_reference){ result->run });
}

void node_receive(struct node *node, struct message *message)
{
    if (message->type == MESSAGE_RESULT)
        take_result(node, message->body);
    else if (message->type == MESSAGE_LOAD)
        take_load(node, message->body);
    else if (message->type == MESSAGE_USAGE)
        take_usage(node, message->body);
}
