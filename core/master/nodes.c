#include "master/nodes.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"
#include "master/checkpoints.h"
#include "master/endings.h"
#include "master/fronts.h"
#include "master/hooks.h"
#include "master/masters.h"
#include "master/orders.h"
#include "master/parts.h"
#include "master/relocation.h"
#include "master/requests.h"
#include "master/silence.h"
#include "master/starts.h"
#include "model/load.h"

#define STRAYS_ALARM "it is killing jobs that were given up while it was away"

enum {
    MAX_FAULTS_LOGGED = 10,
    STRAYS_PATIENCE_MS = 10000
};

struct node *nodes_find(const struct master *master, const char *host)
{
    return map_get_text(&master->nodes, host);
}

struct node *nodes_search(const struct master *master, const char *host)
{
    struct node *node = nodes_find(master, host);
    const struct host *known = node ? NULL : cluster_search_host(master->state->cluster, host);
    if (node || known)
        return node ? node : nodes_find(master, known->name);
    char *lower = text_in_lower_case(host);
    node = nodes_find(master, lower);
    free(lower);
    return node;
}

void node_note_run(struct node *node, const struct run *run)
{
    int64_t lease = run->record.lease;
    if (lease && (!node->shortest_lease || lease < node->shortest_lease))
        node->shortest_lease = lease;
}

/* The settings of a host that runs no jobs are the cluster's. */
static void send_welcome(const struct node *node)
{
    const struct master *master = node->session->master;
    const struct state *state = master->state;
    const struct host *host =
        node->runs_jobs ? cluster_find_host(state->cluster, node->name) : &state->cluster->whole;
    struct welcome welcome = { .epoch = state->counters.epoch,
                               .executor = xstrdup(host_setting(host, "executor")),
                               .runs_no_jobs = !node->runs_jobs,
                               .takes_load_updates = true };
    masters_list_addresses(state, &welcome.masters);
    if (!node->session->front)
        fronts_list_nodes(master, node->name, &welcome.nodes);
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

static bool same_if_any(const struct config_object *a, const struct config_object *b)
{
    return a && b ? config_object_same(a, b) : a == b;
}

/* Whether a node's last WELCOME still holds, given that the global settings do. */
static bool is_unaffected(const struct node *node, const struct cluster *old)
{
    const struct host *now = cluster_find_host(node->session->master->state->cluster, node->name);
    const struct host *before = cluster_find_host(old, node->name);
    return !node->runs_jobs || (now && before && same_if_any(now->local, before->local));
}

/* One that has become an execution host comes back, and is greeted as such. */
static void send_config(struct master *master, const struct cluster *old_with_same_globals)
{
    ARRAY_OF(struct session *) promoted = { 0 };
    size_t position = 0;
    for (const struct node *node; (node = map_next(&master->nodes, &position));)
        if (!node->runs_jobs && cluster_search_host(master->state->cluster, node->name))
            *ARRAY_PUSH(&promoted) = node->session;
        else if (!old_with_same_globals || !is_unaffected(node, old_with_same_globals))
            send_welcome(node);
    ARRAY_EACH(session, &promoted)
        session_close(*session);
    ARRAY_CLEAR(&promoted);
}

void nodes_send_config(struct master *master)
{
    send_config(master, NULL);
}

void nodes_follow_config(struct master *master, const struct cluster *old)
{
    const struct cluster *cluster = master->state->cluster;
    bool concerns_all = !config_object_same(cluster->global, old->global) ||
                        !same_if_any(cluster->whole.local, old->whole.local) ||
                        cluster->remote_nodes.count || old->remote_nodes.count;
    send_config(master, concerns_all ? NULL : old);
}

void nodes_tell_fronts(struct master *master)
{
    struct texts told = { 0 };
    ARRAY_EACH(remote, &master->state->cluster->remote_nodes) {
        const char *name = fronts_front_of(master, *remote);
        const struct node *front = texts_contain(&told, name) ? NULL : nodes_search(master, name);
        if (front) {
            texts_add(&told, name);
            send_welcome(front);
        }
    }
    texts_clear(&told);
}

/* A run that the host does not have either never reached it, or was wiped out by a reboot. */
static void recover_missing_run(struct node *node, struct run *run, struct part *part)
{
    struct master *master = node->session->master;
    if (text_equal(part_boot_id(run, part), BOOT_ID_RESTORED)) {
        endings_fail(master, run, part, RUN_LOST,
                     "it ended after the backup that the cluster was restored from");
    } else if (!text_equal(part_boot_id(run, part), node->boot_id)) {
        endings_fail(master, run, part, RUN_LOST, "its host was rebooted");
    } else if (run->parts.count == 1 && (run->record.flags & TASK_DELETING)) {
        endings_abandon(master, run);
    } else if (run->record.flags & TASK_DELETING) {
        endings_fail(master, run, part, RUN_CANNOT_START, run->record.kill_reason);
    } else if (!part->has_ended) {
        starts_send(node, run);
        orders_send_to_part(master, run, part, false);
    }
}

/* Brings master and host to agree on what runs there, whatever either of them missed. */
static void reconcile(struct node *node, struct integers *present)
{
    struct master *master = node->session->master;
    ARRAY_SORT(present, compare_integers);
    ARRAY_EACH(id, present) {
        struct order order = { .run = *id,
                               .kill_reason =
                                   "killed with qdel -f, or after its host was taken for dead",
                               .urgent = true };
        if (!state_find_run(master->state, *id)) {
            session_reply(node->session, MESSAGE_ORDER, &order);
            *ARRAY_PUSH(&node->strays) = *id;
        }
    }
    node->strays_due = clock_monotonic() + STRAYS_PATIENCE_MS;
    struct integers expected = parts_list_runs_on(master->state, node->name);
    ARRAY_EACH(id, &expected) {
        struct run *run = state_find_run(master->state, *id);
        struct part *part = parts_find(run, node->name);
        node_note_run(node, run);
        if (integers_contain(present, *id))
            orders_send_to_part(master, run, part, false);
        else
            recover_missing_run(node, run, part);
    }
    ARRAY_CLEAR(&expected);
}

/* Whatever the old link still has to say comes first. If it is stale, writing to it shows that. */
static int refuse_second_link(const struct node *old, struct drover_error *err)
{
    if (old->session->host)
        link_send(old->session->link, MESSAGE_IDLE, NULL);
    return FAIL_AS(err, DROVER_ERROR_AGAIN, "host \"%s\" is connected already", old->name);
}

static int hello(struct session *session, void *request, struct drover_error *err)
{
    struct hello *greeting = request;
    struct master *master = session->master;
    if (!session->host && session->user.uid != geteuid())
        return DENIED(err, "an execd must run as the same user as the master");
    if (session->host && strcasecmp(session->host, greeting->host) != 0)
        return DENIED(err, "the key of host \"%s\" does not speak for \"%s\"", session->host,
                      greeting->host);
    /* This master would take the runs of its successor for strays, and have them killed. */
    if (greeting->epoch > master->state->counters.epoch)
        return FAIL_AS(err, DROVER_ERROR_AGAIN,
                       "the master is in epoch %" PRId64 ", and this host has seen %" PRId64 "; if "
                       "its store was set back on purpose, restart this execd",
                       master->state->counters.epoch, greeting->epoch);
    const struct host *host = cluster_search_host(master->state->cluster, greeting->host);
    if (!host && !session->host)
        return NOT_FOUND(err, "host \"%s\" is not configured as an execution host", greeting->host);
    if (host && host->is_off)
        return FAIL_AS(err, DROVER_ERROR_AGAIN, "host \"%s\" has been stopped by its template",
                       host->name);
    const char *name = host ? host->name : session->host;
    const struct node *old = nodes_find(master, name);
    if (old)
        return refuse_second_link(old, err);

    struct node *node = xalloc(sizeof *node);
    *node = (struct node){ .session = session,
                           .name = xstrdup(name),
                           .runs_jobs = host,
                           .boot_id = xstrdup(greeting->boot_id),
                           .heard = clock_monotonic() };
    map_put_text(&master->nodes, node->name, node);
    session->node = node;
    log_host_info(node->name, "host %s has joined, with %zu runs", node->name,
                  greeting->runs.count);
    silence_watch(node);
    send_welcome(node);
    reconcile(node, &greeting->runs);
    return REQUEST_DONE;
}

const struct request_handler hello_handler = { .serve = hello,
                                               .changes = true,
                                               .caller = CALLER_EXECD };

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
        backlog_note_news(master->state->backlog, host, WAIT_FOR_ANYTHING);
    }
    if (!master->stopping)
        log_host_warning(node->name, "host %s has left; its jobs keep their slots", node->name);
    silence_note_leaving(node);
    map_remove(&master->nodes, node->name, strlen(node->name));
    node->session->node = NULL;
    free(node->name);
    free(node->boot_id);
    record_clear(&door_schema, &node->door);
    ARRAY_CLEAR(&node->strays);
    texts_clear(&node->load_faults);
    settings_clear(&node->node_faults);
    free(node);
}

/* Takes over the list. Each fault is logged once for as long as it lasts. */
static void log_load_faults(struct node *node, struct texts *faults)
{
    for (size_t i = 0; i < faults->count && i < MAX_FAULTS_LOGGED; i++)
        if (!texts_contain(&node->load_faults, faults->items[i]))
            log_host_warning(node->name, "host %s reports a load value that is ignored: %s",
                             node->name, faults->items[i]);
    texts_clear(&node->load_faults);
    node->load_faults = *faults;
}

/* Returns whether any fixed value has changed. */
static bool set_load(struct node *node, struct host *host, const struct load_values *values)
{
    struct texts faults = { 0 };
    bool has_changed = host_set_load(host, values, clock_now(), &faults);
    log_load_faults(node, &faults);
    return has_changed;
}

/* A report also ends an alarm, so a host that could not start a job is tried again now and then. */
static void follow_load(struct node *node, struct host *host, bool has_fixed_changed)
{
    struct state *state = node->session->master->state;
    bool setup_changed = has_fixed_changed || !host->up || host->fault;
    if (!host->up)
        hooks_tell_of_host(node->session->master, host->name, true);
    host->up = true;
    if (clock_monotonic() > node->strays_due)
        ARRAY_CLEAR(&node->strays);
    text_replace(&host->fault, node->strays.count ? STRAYS_ALARM : NULL);
    preemption_note_load(state->preemption, host);
    backlog_note_news(state->backlog, host, WAIT_FOR_LOAD | (setup_changed ? WAIT_FOR_SETUP : 0));
}

static void take_load(struct node *node, const struct load_report *report)
{
    struct host *host = cluster_find_host(node->session->master->state->cluster, node->name);
    if (host)
        follow_load(node, host, set_load(node, host, &report->values));
}

/* A host that was deleted and added again has no report, until its WELCOME brings a whole one. */
static void take_load_update(struct node *node, const struct load_update *update)
{
    struct host *host = cluster_find_host(node->session->master->state->cluster, node->name);
    if (!host || !host_knows_changes(host, &update->changes))
        return;
    bool is_done = host_change_load(host, &update->changes, clock_now());
    follow_load(node, host, !is_done && set_load(node, host, &host->report));
}

/* A host may speak only of its own part of a run. */
static struct part *find_own_part(const struct node *node, int64_t id, struct run **run)
{
    *run = state_find_run(node->session->master->state, id);
    return *run ? parts_find(*run, node->name) : NULL;
}

static void take_usage(const struct node *node, const struct usage_report *report)
{
    struct run *run;
    struct part *part = find_own_part(node, report->run, &run);
    if (!part)
        return;
    part_note_usage(run, part, &report->usage);
    ledger_report(&run->occupant.entry, &run->usage);
    if (report->is_checkpointed)
        checkpoints_note_taken(node->session->master->state, run);
}

/* Strays use slots that count as free, so their host gets no job until the last has died. */
static void note_end_of_stray(struct node *node, int64_t id)
{
    ARRAY_EACH(stray, &node->strays) {
        if (*stray == id) {
            *stray = node->strays.items[--node->strays.count];
            break;
        }
    }
    struct state *state = node->session->master->state;
    struct host *host = cluster_find_host(state->cluster, node->name);
    if (!node->strays.count && host && text_equal(host->fault, STRAYS_ALARM)) {
        text_replace(&host->fault, NULL);
        backlog_wake_for_host(state->backlog, host);
    }
}

static void take_result(struct node *node, struct run_result *result)
{
    journal_hurry(node->session->master->journal);
    if (node->strays.count)
        note_end_of_stray(node, result->run);
    struct run *run;
    struct part *part = find_own_part(node, result->run, &run);
    if (part)
        endings_take(node->session->master, run, part, result);
    else
        session_reply(node->session, MESSAGE_FORGET, &(struct run_reference){ result->run });
}

static void take_door(struct node *node, const struct door *door)
{
    record_clear(&door_schema, &node->door);
    record_copy(&door_schema, &node->door, door);
}

static void take_node_fault(struct node *front, const struct node_fault *report)
{
    if (fronts_covers(front->session->master, front->name, report->node))
        settings_put(&front->node_faults, report->node, text_or(report->fault, ""));
}

void node_receive(struct node *node, struct message *message)
{
    node->heard = clock_monotonic();
    if (message->type == MESSAGE_RESULT)
        take_result(node, message->body);
    else if (message->type == MESSAGE_LOAD)
        take_load(node, message->body);
    else if (message->type == MESSAGE_LOAD_UPDATE)
        take_load_update(node, message->body);
    else if (message->type == MESSAGE_USAGE)
        take_usage(node, message->body);
    else if (message->type == MESSAGE_PULSE)
        silence_answer(node, message->body);
    else if (message->type == MESSAGE_DOOR)
        take_door(node, message->body);
    else if (message->type == MESSAGE_NODE_FAULT)
        take_node_fault(node, message->body);
}
