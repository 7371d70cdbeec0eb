#include "master/fronts.h"

#include <inttypes.h>
#include <string.h>

#include "master/keys.h"
#include "master/parts.h"
#include "master/silence.h"

static const char *setting_or(const struct host *node, const char *name, const char *fallback)
{
    const char *value = config_get(node->config, name);
    return value_is_none(value) ? fallback : value;
}

const char *fronts_front_of(const struct master *master, const struct host *node)
{
    return setting_or(node, "remote_front", master->daemon.host);
}

bool fronts_covers(const struct master *master, const char *front, const char *node)
{
    const struct host *host = cluster_search_host(master->state->cluster, node);
    return host && host_is_remote_node(host) &&
           strcasecmp(fronts_front_of(master, host), front) == 0;
}

/* Several clusters may use one node. */
static char *directory_of(const struct master *master, const struct host *node)
{
    const char *chosen = setting_or(node, "remote_directory", NULL);
    uint64_t cluster = (uint64_t)master->state->counters.identity;
    return chosen ? xstrdup(chosen) : xformat("%s-%016" PRIx64, node->name, cluster);
}

void fronts_list_nodes(const struct master *master, const char *front, struct remote_nodes *nodes)
{
    ARRAY_EACH(each, &master->state->cluster->remote_nodes) {
        const struct host *node = *each;
        if (node->is_off || strcasecmp(fronts_front_of(master, node), front) != 0)
            continue;
        *ARRAY_PUSH(nodes) = (struct remote_node){
            .name = xstrdup(node->name),
            .master = xstrdup(master->daemon.host),
            .executor = xstrdup(config_get(node->config, "remote_executor")),
            .command = xstrdup(setting_or(node, "remote_command", NULL)),
            .prefix = xstrdup(setting_or(node, "remote_prefix", NULL)),
            .directory = directory_of(master, node),
            .patience = silence_max_unheard(master),
        };
    }
}

void fronts_enforce(struct master *master)
{
    for (struct session *each = LIST_FIRST(&master->sessions), *next; each; each = next) {
        next = LIST_NEXT(each, in_master);
        if (each->front && !fronts_covers(master, each->front, each->host))
            session_close(each);
    }
}

/* Runs that the new spool lacks would be taken for never sent, and started a second time. */
static int check_spool_stays(const struct master *master, const struct host *node,
                             struct drover_error *err)
{
    const struct host *old = cluster_search_host(master->state->cluster, node->name);
    char *before = old && host_is_remote_node(old) ? directory_of(master, old) : NULL;
    char *after = directory_of(master, node);
    bool stays = text_equal(before, after);
    free(before);
    free(after);
    if (stays || !parts_count_runs_on(master->state, node->name))
        return 0;
    return INVALID(err,
                   "it has running tasks, which another remote_directory would not know; wait for "
                   "them or, if the machine is gone, say so with \"drover host dead %s\"",
                   node->name);
}

static int check_node(const struct master *master, const struct host *node,
                      struct drover_error *err)
{
    if (strcasecmp(node->name, master->daemon.host) == 0 || keys_find(master->state, node->name))
        return INVALID(err, "it has an execd of its own, or a token for one; leave out "
                            "remote_executor, or see \"drover host revoke\"");
    const char *name = fronts_front_of(master, node);
    const struct host *front = cluster_search_host(node->cluster, name);
    if (front && host_is_remote_node(front))
        return INVALID(err, "its remote_front, %s, has no execd of its own either", name);
    if (!front && !keys_find(master->state, name))
        return INVALID(err, "its remote_front, %s, is no host; see \"drover host list\"", name);
    return check_spool_stays(master, node, err);
}

int fronts_check(const struct master *master, const struct cluster *cluster,
                 struct drover_error *err)
{
    ARRAY_EACH(node, &cluster->remote_nodes)
        if (check_node(master, *node, err) < 0)
            return FAIL_IN(err, "host \"%s\"", (*node)->name);
    return 0;
}
