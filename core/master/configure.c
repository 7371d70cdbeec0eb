/* Replacing the configuration: all of it or nothing, and with effect at once. */
#include "master/configure.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "master/alerting.h"
#include "master/apply.h"
#include "master/broker.h"
#include "master/fronts.h"
#include "master/masters.h"
#include "master/nodes.h"
#include "master/observers.h"
#include "master/personal.h"
#include "master/preempt.h"
#include "master/requests.h"
#include "master/reservations.h"
#include "master/retention.h"
#include "master/templates.h"

enum {
    MAX_SUMMARY = 1000
};

static int check_turn(const struct config *current, const struct config_change *change,
                      struct drover_error *err)
{
    const struct config *wanted = &change->config;
    if (wanted->source <= SOURCE_INIT || wanted->source > SOURCE_ROLLBACK)
        return INVALID(err, "this master does not know that way to configure it; upgrade it");
    if (wanted->revision != current->revision)
        return FAIL_AS(err, DROVER_ERROR_CONFLICT, "the configuration was changed meanwhile");
    if (wanted->source == SOURCE_APPLY && current->edited && !change->force &&
        !config_same(wanted, current))
        return FAIL(
            err,
            "qconf, a join or a rollback has changed the configuration since the last apply, from "
            "revision %" PRId64 " on; see \"drover config log\" and \"drover config diff\", "
            "and then bring the files up to date or add --force",
            current->edited);
    return 0;
}

static int check_run_fits(const struct cluster *cluster, const struct run_record *run,
                          struct drover_error *err)
{
    const struct allocation *allocation = &run->allocation;
    if (allocation->pe && !cluster_find_pe(cluster, allocation->pe))
        return INVALID(err,
                       "parallel environment \"%s\" cannot go while job %" PRId64 " runs in it",
                       allocation->pe, run->job);
    ARRAY_EACH(grant, &allocation->grants)
        if (!cluster_find_instance(cluster, grant->queue, grant->host))
            return INVALID(err,
                           "queue \"%s@%s\" cannot go while job %" PRId64 " runs in it; disable it "
                           "with qmod -d, and wait",
                           grant->queue, grant->host, run->job);
    return 0;
}

static int check_in_use(const struct master *master, const struct cluster *cluster,
                        struct drover_error *err)
{
    if (!cluster_find_host(cluster, master->daemon.host) &&
        !masters_include(master->state, master->daemon.host))
        return INVALID(err, "host \"%s\" cannot go, because it is the master's",
                       master->daemon.host);
    size_t position = 0;
    for (const struct node *node; (node = map_next(&master->nodes, &position));)
        if (node->runs_jobs && !node->session->front && !cluster_find_host(cluster, node->name))
            return INVALID(err, "host \"%s\" cannot go while its execd runs", node->name);
    position = 0;
    for (const struct run *run; (run = map_next(&master->state->runs, &position));)
        if (check_run_fits(cluster, &run->record, err) < 0)
            return -1;
    return reservations_check_cluster(master->state, cluster, err);
}

static void stamp(struct config *config, const struct config *current, const char *author)
{
    config->revision = current->revision + 1;
    config->time = clock_now();
    text_replace(&config->author, author);
    if (config->summary && strlen(config->summary) > MAX_SUMMARY)
        config->summary[MAX_SUMMARY] = '\0';
    config->edited = 0;
    if (config->source != SOURCE_APPLY)
        config->edited = current->edited ? current->edited : config->revision;
}

static int adopt(struct master *master, const struct config *config, bool only_checks,
                 struct drover_error *err)
{
    struct setup setup;
    int status = setup_init(&setup, config, err);
    if (status == 0)
        status = check_in_use(master, setup.cluster, err);
    if (status == 0 && geteuid() != 0 && text_equal(config->author, master->owner))
        status = personal_check(setup.cluster, master->owner, err);
    if (status == 0)
        status = observers_provide(master->observers, setup.cluster, err);
    if (status == 0)
        status = fronts_check(master, setup.cluster, err);
    if (status == 0)
        status = templates_check(master, setup.cluster, err);
    if (status == 0)
        status = retention_check(master, setup.cluster, err);
    if (status == 0)
        status = alerting_check(master, setup.cluster, err);
    if (status == 0 && config_all(config, &license_kind).count && !broker_fault())
        status = broker_provide(master, setup.cluster, err);
    if (status == 0 && !only_checks) {
        state_apply(master->state, &(struct change){ .type = EVENT_CONFIGURED,
                                                     .actor = config->author,
                                                     .reason = config->summary,
                                                     .setup = &setup });
        templates_follow_config(master);
        alerting_follow_config(master);
        fronts_enforce(master);
        nodes_follow_config(master, setup.cluster); /* which is the old one by now */
        broker_configure();
        retention_configure(master);
        preempt_follow_calendars(master, clock_now());
    }
    setup_clear(&setup);
    return status;
}

int configure_as_master(struct master *master, struct config *wanted, struct drover_error *err)
{
    const struct config *current = &master->state->cluster->config;
    struct config_place place;
    if (config_check(wanted, &place, err) < 0)
        return -1;
    if (config_same(wanted, current))
        return 0;
    stamp(wanted, current, master->owner);
    return adopt(master, wanted, false, err);
}

static int set_config(struct session *session, void *request, struct drover_error *err)
{
    struct config_change *change = request;
    struct config *wanted = &change->config;
    const struct config *current = &session->master->state->cluster->config;
    if (!session->is_manager)
        return DENIED(err, "%s must be a manager to change the configuration", session->user.name);
    if (wanted->token && wanted->token == current->token)
        return REQUEST_DONE;
    config_complete(wanted);
    struct config_place place;
    if (check_turn(current, change, err) < 0 || config_check(wanted, &place, err) < 0)
        return -1;
    bool settles_edits = wanted->source == SOURCE_APPLY && current->edited;
    if (config_same(wanted, current) && !settles_edits)
        return REQUEST_DONE;
    stamp(wanted, current, session->user.name);
    return adopt(session->master, wanted, change->only_checks, err);
}

const struct request_handler set_config_handler = { .serve = set_config, .changes = true };
