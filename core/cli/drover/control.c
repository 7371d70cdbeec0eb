/* drover start, stop and status. */
#include <inttypes.h>
#include <string.h>

#include "base/clock.h"
#include "base/paths.h"
#include "cli/drover/drover.h"
#include "cli/flags.h"
#include "cli/json.h"

enum {
    EXIT_NOT_RUNNING = 3
}; /* as for an init script */

static int take_daemon(void *context, int which, const char *word, struct drover_error *err)
{
    (void)which;
    bool *chosen = context;
    for (enum daemon_kind kind = 0; kind < DAEMON_COUNT; kind++) {
        if (strcmp(word, daemons[kind].word) == 0) {
            chosen[kind] = true;
            return 0;
        }
    }
    return INVALID(err, "\"%s\" is neither master nor execd", word);
}

static int choose_daemons(const struct syntax *syntax, char **words, bool chosen[DAEMON_COUNT])
{
    int status = flags_parse(syntax, words, chosen);
    if (!chosen[DAEMON_MASTER] && !chosen[DAEMON_EXECD])
        chosen[DAEMON_MASTER] = chosen[DAEMON_EXECD] = true;
    return status;
}

/* Why this host's own master does not lead, in `err`; or false if it does, or is not running. */
static bool has_idle_master(const char *root, struct drover_error *err)
{
    struct status status;
    bool is_idle = client_probe(root, cluster_master_socket(root), &status, err) < 0 &&
                   err->code == DROVER_ERROR_AGAIN;
    record_clear(&status_schema, &status);
    return is_idle;
}

/* Standing by is no news, but a cluster's only master that cannot serve is. */
static int mention_idle_master(const char *root)
{
    struct drover_error err;
    return !cluster_is_joined(root) && has_idle_master(root, &err) ? complain(&err, EXIT_SUCCESS)
                                                                   : EXIT_SUCCESS;
}

int drover_start_main(struct drover_client *client, char **words)
{
    static const struct syntax syntax = {
        "drover start [master|execd]",
        "Starts the daemons of $DROVER_ROOT in the background, and returns once they serve.\n",
        .take = take_daemon
    };
    bool chosen[DAEMON_COUNT] = { false };
    int status = choose_daemons(&syntax, words, chosen);
    if (status != FLAGS_PROCEED)
        return status;
    if (chosen[DAEMON_EXECD] && !cluster_has_master(client->root))
        chosen[DAEMON_MASTER] = false;
    struct drover_error err;
    for (enum daemon_kind kind = 0; kind < DAEMON_COUNT; kind++)
        if (chosen[kind] && daemon_start(client->root, kind, &err) < 0)
            return complain(&err, EXIT_FAILURE);
    if (daemons_await_join(client->root, &err) == 0)
        return mention_idle_master(client->root);
    /* After a power cut, a host may well be up before its master. */
    return complain(&err, err.code == DROVER_ERROR_UNREACHABLE ? EXIT_SUCCESS : EXIT_FAILURE);
}

int drover_stop_main(struct drover_client *client, char **words)
{
    static const struct syntax syntax = {
        "drover stop [master|execd]",
        "Stops the daemons of $DROVER_ROOT. Jobs go on, and are picked up at the next start.\n",
        .take = take_daemon
    };
    bool chosen[DAEMON_COUNT] = { false };
    int status = choose_daemons(&syntax, words, chosen);
    if (status != FLAGS_PROCEED)
        return status;
    struct drover_error err;
    for (int kind = DAEMON_COUNT - 1; kind >= 0; kind--)
        if (chosen[kind] && daemon_stop(client->root, kind, &err) < 0)
            return complain(&err, EXIT_FAILURE);
    return EXIT_SUCCESS;
}

struct probe {
    bool answered;
    struct status status;
    struct drover_error error;
};

static void print_daemon(enum daemon_kind kind, const struct probe *probe)
{
    const struct status *status = &probe->status;
    if (!probe->answered) {
        say("%-9s down: %s", daemons[kind].word, probe->error.message);
        return;
    }
    say("%-9s up on %s since %s, process %" PRId64, daemons[kind].word, status->host,
        clock_format(status->start_time, TIME_ISO).text, status->pid);
    if (kind == DAEMON_MASTER && status->fault)
        say("%-9s takes no changes: %s", "", status->fault);
    if (kind == DAEMON_EXECD && status->fault_code == DROVER_ERROR_NOT_FOUND)
        say("%-9s runs no jobs: %s", "", status->fault);
    else if (kind == DAEMON_EXECD && !status->connected)
        say("%-9s has not joined the master%s%s", "", status->fault ? ": " : "",
            text_or(status->fault, ""));
    if (status->executor)
        say("%-9s %s", "executor", status->executor);
    if (status->unenforced)
        say("%-9s %s", "", status->unenforced);
}

static void print_own_master(const char *root)
{
    struct drover_error err;
    struct status status;
    if (client_probe(root, PATH_OWN_SOCKET, &status, &err) == 0)
        say("%-9s the qmaster leads", "here");
    else
        say("%-9s %s%s", "here",
            err.code == DROVER_ERROR_AGAIN ? "" : "the qmaster is down: ", err.message);
    record_clear(&status_schema, &status);
}

static void print_status(const char *root, const struct probe *probes)
{
    const struct status *master = &probes[DAEMON_MASTER].status;
    say("%-9s %s", "cluster", root);
    for (enum daemon_kind kind = 0; kind < DAEMON_COUNT; kind++)
        print_daemon(kind, &probes[kind]);
    if (cluster_is_joined(root) && cluster_has_master(root))
        print_own_master(root);
    if (!probes[DAEMON_MASTER].answered)
        return;
    say("%-9s %" PRId64 " of %" PRId64 " up", "hosts", master->hosts_up, master->hosts);
    say("%-9s %" PRId64 " of %" PRId64 " in use", "slots", master->used_slots, master->slots);
    say("%-9s %" PRId64 ", with %" PRId64 " tasks running", "jobs", master->jobs,
        master->running_tasks);
}

static json_t *json_from_daemon(const struct probe *probe)
{
    const struct status *status = &probe->status;
    if (!probe->answered)
        return json_pack("{sb so}", "up", false, "fault", json_from_text(probe->error.message));
    return json_pack("{sb so so sI so}", "up", true, "fault", json_from_text(status->fault), "host",
                     json_from_text(status->host), "pid", (json_int_t)status->pid, "start_time",
                     json_from_moment(status->start_time));
}

static void print_json(const char *root, const struct probe *probes, bool healthy)
{
    static const char *const counts[] = { "hosts", "hosts_up",      "slots",     "used_slots",
                                          "jobs",  "running_tasks", "last_event" };
    json_t *object = json_pack("{so sb}", "root", json_from_text(root), "healthy", healthy);
    for (enum daemon_kind kind = 0; kind < DAEMON_COUNT; kind++)
        json_set(object, daemons[kind].word, json_from_daemon(&probes[kind]));
    json_set(object, "executor", json_from_text(probes[DAEMON_EXECD].status.executor));
    json_set(object, "unenforced", json_from_text(probes[DAEMON_EXECD].status.unenforced));
    struct drover_record master = { &status_schema, &probes[DAEMON_MASTER].status };
    for (size_t i = 0; i < LENGTH_OF(counts); i++)
        json_set(object, counts[i],
                 probes[DAEMON_MASTER].answered
                     ? json_integer(record_get_integer(&master, counts[i]))
                     : json_null());
    json_print_line(object);
}

int drover_status_main(struct drover_client *client, char **words)
{
    static const struct flag flags[] = { { "--json", NULL, "print JSON" } };
    static const struct syntax syntax = { "drover status [OPTION...]",
                                          "Says how the cluster in $DROVER_ROOT is doing. Exits "
                                          "with 3 unless it can take and run jobs.\n",
                                          FLAGS(flags), .take = flags_take_only_flag };
    bool json = false;
    int status = flags_parse(&syntax, words, &json);
    if (status != FLAGS_PROCEED)
        return status;
    struct probe probes[DAEMON_COUNT] = { 0 };
    for (enum daemon_kind kind = 0; kind < DAEMON_COUNT; kind++)
        probes[kind].answered = client_probe(client->root, daemons[kind].socket,
                                             &probes[kind].status, &probes[kind].error) == 0;
    const struct probe *master = &probes[DAEMON_MASTER];
    const struct status *execd = &probes[DAEMON_EXECD].status;
    bool only_submits = execd->fault_code == DROVER_ERROR_NOT_FOUND;
    bool healthy = master->answered && !master->status.fault && (execd->connected || only_submits);
    if (json)
        print_json(client->root, probes, healthy);
    else if (!master->answered && master->error.code == DROVER_ERROR_NOT_FOUND)
        complain(&master->error, EXIT_NOT_RUNNING);
    else
        print_status(client->root, probes);
    for (enum daemon_kind kind = 0; kind < DAEMON_COUNT; kind++)
        record_clear(&status_schema, &probes[kind].status);
    return healthy ? EXIT_SUCCESS : EXIT_NOT_RUNNING;
}
