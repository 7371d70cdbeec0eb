/* The hosts of the cluster, with their roles, keys and links. */
#include <string.h>

#include "base/clock.h"
#include "master/fronts.h"
#include "master/keys.h"
#include "master/masters.h"
#include "master/nodes.h"
#include "master/requests.h"
#include "master/trust.h"
#include "net/tcp.h"

static const char *state_of(const struct master *master, const struct host *host,
                            const struct host_key *key)
{
    if (host && nodes_find(master, host->name))
        return "up";
    if (host && host->is_off)
        return "off";
    if (host && host_is_remote_node(host))
        return "unknown";
    if (key && !key->key.size)
        return clock_now() < key->expiry ? "invited" : "expired";
    if (key)
        return host ? "unknown" : "joined";
    return host && text_equal(host->name, master->daemon.host) ? "unknown" : "keyless";
}

static void add_front(const struct master *master, const struct host *host, struct member_row *row)
{
    row->front = xstrdup(fronts_front_of(master, host));
    if (host->is_off || nodes_find(master, host->name))
        return;
    const struct node *front = nodes_search(master, row->front);
    const char *fault = front ? settings_get(&front->node_faults, host->name) : "that is away";
    row->fault = fault && *fault ? xstrdup(fault) : NULL;
}

static void send_member(struct session *session, const char *name, int64_t runs)
{
    const struct master *master = session->master;
    const struct host *host = cluster_search_host(master->state->cluster, name);
    const struct host_key *key = keys_find(master->state, name);
    const struct node *node = nodes_search(master, name);
    struct member_row row = { .name = xstrdup(name),
                              .state = xstrdup(state_of(master, host, key)),
                              .join_time = key ? key->join_time : 0,
                              .token_expiry = key ? key->expiry : 0,
                              .runs = runs,
                              .drained = host ? xstrdup(host->drain_reason) : NULL };
    int64_t roles = key && !key->key.size ? key->roles : trust_roles(master->state, name);
    bool may_lead = masters_include(master->state, name);
    if (!may_lead && text_equal(name, master->daemon.host))
        roles = ROLES_ALL;
    for (size_t i = 0; host_role_names[i]; i++)
        if (roles & 1 << i)
            texts_add(&row.roles, host_role_names[i]);
    if (may_lead && master->election)
        texts_add(&row.roles, strcasecmp(name, master->daemon.host) == 0 ? "leader" : "stand-by");
    if (host && host_is_remote_node(host))
        add_front(master, host, &row);
    else if (node && node->session->host)
        row.address = xstrdup(tcp_peer_address(link_fd(node->session->link)).host);
    session_reply(session, MESSAGE_MEMBER_ROW, &row);
    record_clear(&member_row_schema, &row);
}

static int list_members(struct session *session, void *request, struct drover_error *err)
{
    (void)request;
    (void)err;
    const struct state *state = session->master->state;
    const struct cluster *cluster = state->cluster;
    int64_t *runs = xalloc(cluster->hosts.count * sizeof *runs);
    size_t position = 0;
    for (const struct run *run; (run = map_next(&state->runs, &position));)
        ARRAY_EACH(part, &run->parts)
            runs[cluster_find_host(cluster, part->host) - cluster->hosts.items]++;
    for (size_t i = 0; i < cluster->hosts.count; i++)
        send_member(session, cluster->hosts.items[i].name, runs[i]);
    free(runs);
    position = 0;
    for (const struct host_key *key; (key = map_next(&state->keys, &position));)
        if (!cluster_search_host(cluster, key->host))
            send_member(session, key->host, 0);
    return REQUEST_DONE;
}

const struct request_handler list_members_handler = { .serve = list_members };
