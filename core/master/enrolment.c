/* How a host comes and goes: it is invited, joins with that token, and may be revoked. */
#include <inttypes.h>
#include <string.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/paths.h"
#include "base/random.h"
#include "master/apply.h"
#include "master/configure.h"
#include "master/keys.h"
#include "master/masters.h"
#include "master/nodes.h"
#include "master/parts.h"
#include "master/passes.h"
#include "master/requests.h"
#include "master/silence.h"
#include "model/newcomer.h"
#include "net/tcp.h"

enum {
    LONGEST_INVITATION_DAYS = 30,
    MAX_ADDRESSES = 32
};

static int check_order(const struct session *session, const struct host_order *order,
                       struct drover_error *err)
{
    if (!session->is_manager)
        return DENIED(err, "%s must be a manager, on an admin host, to manage hosts",
                      session->user.name);
    if (strcasecmp(order->host, session->master->daemon.host) == 0)
        return INVALID(err, "host \"%s\" is the master's own", order->host);
    if (strcasecmp(order->host, CONFIG_GLOBAL) == 0)
        return INVALID(err, "\"%s\" stands for the whole cluster, and is no host", order->host);
    return kind_check_name(&host_kind, order->host, err);
}

/* A newcomer has an empty spool, so the master would take those runs for never sent. */
static int check_has_no_runs(const struct state *state, const char *host, struct drover_error *err)
{
    size_t count = parts_count_runs_on(state, host);
    if (count == 0)
        return 0;
    return FAIL(
        err,
        "host \"%s\" still has %zu running tasks; wait for them or, if the machine is gone, "
        "say so with \"drover host dead %s\"",
        host, count, host);
}

static int check_invitation(const struct master *master, const struct host_order *order,
                            struct drover_error *err)
{
    if (!master->site.listen.port)
        return FAIL(err,
                    "this cluster listens for no other host; put listen = \"ADDRESS:PORT\"; in "
                    "%s/" PATH_SITE_FILE ", and restart its daemons",
                    master->daemon.root);
    if (order->is_master && !master->election)
        return FAIL(err, "masters can stand by only on PostgreSQL; see \"drover store migrate\"");
    if (!order->roles || (order->roles & ~ROLES_ALL))
        return INVALID(err, "this master does not know those roles; upgrade it");
    if (!(order->seconds > 0 && order->seconds <= LONGEST_INVITATION_DAYS * SECONDS_PER_DAY))
        return INVALID(err, "a token must expire, and within %d days", LONGEST_INVITATION_DAYS);
    const struct host *known = cluster_search_host(master->state->cluster, order->host);
    if (known && host_is_remote_node(known))
        return INVALID(err, "host \"%s\" has a remote_executor, and so needs no key", order->host);
    if (!(order->roles & ROLE_EXEC) && known)
        return INVALID(err,
                       "host \"%s\" is configured as an execution host; give it the exec role, or "
                       "remove it with qconf -de",
                       order->host);
    return check_has_no_runs(master->state, order->host, err);
}

static void close_sessions_of(struct master *master, const char *host, const struct session *spared,
                              bool only_invited)
{
    for (struct session *each = LIST_FIRST(&master->sessions), *next; each; each = next) {
        next = LIST_NEXT(each, in_master);
        const char *key_holder = text_or(each->front, each->host);
        if (each != spared && key_holder && strcasecmp(key_holder, host) == 0 &&
            (each->is_invited || !only_invited))
            session_close(each);
    }
}

/* Any key that the host has stays good until the new token is used. */
static int invite_host(struct session *session, void *request, struct drover_error *err)
{
    const struct host_order *order = request;
    struct master *master = session->master;
    if (check_order(session, order, err) < 0 || check_invitation(master, order, err) < 0)
        return -1;
    struct invitation invitation = {
        .host = text_in_lower_case(order->host),
        .secret = random_bytes(KEY_SIZE),
        .expiry = clock_now() + (int64_t)(order->seconds * MS_PER_SECOND),
    };
    invitation.is_master = order->is_master;
    tcp_list_addresses(&master->site.listen, master->daemon.host, &invitation.addresses);
    masters_list_addresses(master->state, &invitation.addresses);
    const struct host_key *old = keys_find(master->state, order->host);
    struct host_key key = old ? *old : (struct host_key){ .id = master->state->counters.event + 1 };
    key.host = invitation.host;
    key.invitation = invitation.secret;
    key.expiry = invitation.expiry;
    key.roles = order->roles;
    key.invites_master = order->is_master;
    if (old)
        close_sessions_of(master, order->host, session, true);
    state_apply(
        master->state,
        &(struct change){ .type = EVENT_HOST_INVITED, .actor = session->user.name, .key = &key });
    session_reply(session, MESSAGE_INVITATION, &invitation);
    record_clear(&invitation_schema, &invitation);
    return REQUEST_DONE;
}

const struct request_handler invite_host_handler = { .serve = invite_host, .changes = true };

static int configure_newcomer(struct master *master, const struct host_key *key, int64_t slots,
                              struct drover_error *err)
{
    struct newcomer newcomer = { .name = key->host,
                                 .slots = slots,
                                 .runs_jobs = key->roles & ROLE_EXEC,
                                 .submits = key->roles & ROLE_SUBMIT,
                                 .administers = key->roles & ROLE_ADMIN };
    if (newcomer_is_configured(master->state->cluster, &newcomer))
        return 0;
    struct config config;
    record_copy(&config_schema, &config, &master->state->cluster->config);
    config.source = SOURCE_JOIN;
    config.token = 0;
    free(config.summary);
    config.summary = xformat("host %s joined", key->host);
    int status = newcomer_add(&config, &newcomer, err);
    if (status == 0)
        status = configure_as_master(master, &config, err);
    record_clear(&config_schema, &config);
    return status;
}

static int check_addresses(const struct host_key *invited, const struct texts *addresses,
                           struct drover_error *err)
{
    if (invited->invites_master != (addresses->count > 0) || addresses->count > MAX_ADDRESSES)
        return INVALID(err,
                       "a host names where its master listens if, and only if, it is to run one");
    ARRAY_EACH(text, addresses)
        if (address_parse(*text, &(struct address){ 0 }, err) < 0)
            return -1;
    return 0;
}

/* Only this link, and no token, ever carries the store's location. */
static void send_enrolment(struct session *session)
{
    const struct master *master = session->master;
    bool is_master = masters_include(master->state, session->host);
    struct enrolment enrolment = { .leader = master->daemon.host,
                                   .store = is_master ? master->store.location : NULL };
    masters_list_addresses(master->state, &enrolment.masters);
    session_reply(session, MESSAGE_ENROLMENT, &enrolment);
    texts_clear(&enrolment.masters);
}

static int join(struct session *session, void *request, struct drover_error *err)
{
    const struct joining *joining = request;
    struct master *master = session->master;
    const struct host_key *invited = keys_find(master->state, session->host);
    if (!invited || clock_now() >= invited->expiry)
        return DENIED(err, "the token has been used, or has expired");
    if (joining->key.size != KEY_SIZE)
        return INVALID(err, "a key has %d bytes", KEY_SIZE);
    if (check_addresses(invited, &joining->addresses, err) < 0 ||
        check_has_no_runs(master->state, session->host, err) < 0 ||
        configure_newcomer(master, invited, joining->slots, err) < 0)
        return -1;
    /* Without an old key, another session can only hold this token, which is now of no use. */
    if (invited->key.size)
        close_sessions_of(master, session->host, session, false);
    struct host_key key = { .id = invited->id,
                            .host = session->host,
                            .key = joining->key,
                            .join_time = clock_now(),
                            .master_addresses = joining->addresses };
    state_apply(master->state, &(struct change){ .type = EVENT_HOST_JOINED, .key = &key });
    log_host_info(session->host, "host %s has used its token, from %s", session->host,
                  tcp_peer_address(link_fd(session->link)).host);
    send_enrolment(session);
    if (key.master_addresses.count)
        nodes_send_config(master);
    return REQUEST_DONE;
}

const struct request_handler join_handler = { .serve = join,
                                              .changes = true,
                                              .caller = CALLER_INVITED };

static int revoke_host(struct session *session, void *request, struct drover_error *err)
{
    const struct host_order *order = request;
    struct master *master = session->master;
    if (check_order(session, order, err) < 0)
        return -1;
    const struct host_key *key = keys_find(master->state, order->host);
    if (!key)
        return NOT_FOUND(err, "host \"%s\" has no key and no token; see \"drover host list\"",
                         order->host);
    if (text_equal(session->host, key->host))
        return INVALID(err, "a host cannot revoke itself; do it on another admin host");
    close_sessions_of(master, order->host, NULL, false);
    passes_void_all(master);
    bool was_master = masters_include(master->state, order->host);
    state_apply(
        master->state,
        &(struct change){ .type = EVENT_HOST_REVOKED, .actor = session->user.name, .key = key });
    if (was_master)
        nodes_send_config(master);
    return REQUEST_DONE;
}

const struct request_handler revoke_host_handler = { .serve = revoke_host, .changes = true };

static int declare_dead(struct session *session, void *request, struct drover_error *err)
{
    const struct host_order *order = request;
    struct master *master = session->master;
    if (check_order(session, order, err) < 0)
        return -1;
    const struct host *host = cluster_search_host(master->state->cluster, order->host);
    if (!host)
        return NOT_FOUND(err, "\"%s\" is not an execution host; see qhost", order->host);
    if (nodes_find(master, host->name))
        return FAIL(err,
                    "host \"%s\" is still connected; if it has died, it will be unknown within "
                    "max_unheard",
                    host->name);
    silence_declare_dead(master, host->name, session->user.name);
    return REQUEST_DONE;
}

const struct request_handler declare_dead_handler = { .serve = declare_dead, .changes = true };
