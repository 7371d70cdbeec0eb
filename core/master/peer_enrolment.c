/* How a cluster comes to an authority for licences and goes: the requests of both their managers.
 */
#include <string.h>

#include "base/clock.h"
#include "base/paths.h"
#include "base/random.h"
#include "master/broker.h"
#include "master/masters.h"
#include "master/peers.h"
#include "master/requests.h"
#include "net/tcp.h"

#define OWN_NAME "local"

enum {
    LONGEST_INVITATION_DAYS = 30,
    MAX_PEERS = 1000
};

static int check_manager(const struct session *session, struct drover_error *err)
{
    struct master *master = session->master;
    if (!session->is_manager)
        return DENIED(err, "%s must be a manager, on an admin host, to link clusters",
                      session->user.name);
    return broker_provide(master, master->state->cluster, err);
}

static int check_invitation(const struct master *master, const struct host_order *order,
                            struct drover_error *err)
{
    if (!master->site.listen.port)
        return FAIL(err,
                    "this cluster listens for no other; put listen = \"ADDRESS:PORT\"; in "
                    "%s/" PATH_SITE_FILE ", and restart its daemons",
                    master->daemon.root);
    if (strcasecmp(order->host, OWN_NAME) == 0)
        return INVALID(err, "\"" OWN_NAME "\" stands for this cluster; choose another name");
    if (kind_check_name(&host_kind, order->host, err) < 0)
        return INVALID(err, "\"%s\" cannot name a cluster; use letters and digits", order->host);
    if (!(order->seconds > 0 && order->seconds <= LONGEST_INVITATION_DAYS * SECONDS_PER_DAY))
        return INVALID(err, "a token must expire, and within %d days", LONGEST_INVITATION_DAYS);
    if (peers_all()->count >= MAX_PEERS && !peers_find(order->host))
        return FAIL(err, "an authority has %d clusters at most; revoke one", MAX_PEERS);
    return 0;
}

/* Any key that the cluster has stays good until the new token is used. */
static int invite(struct session *session, void *request, struct drover_error *err)
{
    const struct host_order *order = request;
    const struct master *master = session->master;
    if (check_manager(session, err) < 0 || check_invitation(master, order, err) < 0)
        return -1;
    struct peer *peer = peers_find(order->host);
    if (!peer)
        peer = peers_add(false, order->host);
    if (peer->session && peer->session->is_invited)
        session_close(peer->session);
    struct peer_record *record = &peer->record;
    bytes_clear(&record->invitation);
    record->invitation = random_bytes(KEY_SIZE);
    record->expiry = clock_now() + (int64_t)(order->seconds * MS_PER_SECOND);
    peers_save(peer);
    struct invitation invitation = { .host = record->name,
                                     .secret = record->invitation,
                                     .expiry = record->expiry };
    tcp_list_addresses(&master->site.listen, master->daemon.host, &invitation.addresses);
    masters_list_addresses(master->state, &invitation.addresses);
    session_reply(session, MESSAGE_INVITATION, &invitation);
    texts_clear(&invitation.addresses);
    return REQUEST_DONE;
}

const struct request_handler invite_peer_handler = { .serve = invite, .changes = true };

static bool holds_secret(const struct peer *peer, const struct bytes *secret)
{
    const struct bytes *own = &peer->record.invitation;
    return own->size == secret->size && memcmp(own->data, secret->data, own->size) == 0;
}

static int join(struct session *session, void *request, struct drover_error *err)
{
    struct invitation *invitation = request;
    if (check_manager(session, err) < 0)
        return -1;
    if (invitation->secret.size != KEY_SIZE || invitation->addresses.count == 0)
        return INVALID(err, "the token has no secret or no address");
    struct peer *old = peers_find(DROVER_AUTHORITY);
    if (old && old->session && !old->session->is_invited)
        return FAIL(err, "this cluster is linked to an authority already; to change that, begin "
                         "with \"drover license leave\"");
    /* The key that was made for this token may have reached the authority. */
    bool is_repeat = old && holds_secret(old, &invitation->secret);
    struct bytes key =
        is_repeat ? bytes_copy(old->record.key.data, old->record.key.size) : random_bytes(KEY_SIZE);
    if (old)
        peers_remove(old);
    struct peer *peer = peers_add(true, invitation->host);
    peer->record.key = key;
    peer->record.invitation = bytes_copy(invitation->secret.data, KEY_SIZE);
    ARRAY_EACH(address, &invitation->addresses)
        texts_add(&peer->record.addresses, *address);
    peers_save(peer);
    return REQUEST_DONE;
}

const struct request_handler join_authority_handler = { .serve = join, .changes = true };

static int revoke_peer(struct session *session, void *request, struct drover_error *err)
{
    const struct host_order *order = request;
    if (check_manager(session, err) < 0)
        return -1;
    struct peer *peer = peers_find(order->host);
    if (!peer && !*order->host)
        return NOT_FOUND(err, "this cluster has joined no authority");
    if (!peer)
        return NOT_FOUND(err, "there is no cluster \"%s\"; see \"drover license clusters\"",
                         order->host);
    peers_remove(peer);
    return REQUEST_DONE;
}

const struct request_handler revoke_peer_handler = { .serve = revoke_peer, .changes = true };

static const char *state_of(const struct peer *peer)
{
    if (peer->session && !peer->session->is_invited)
        return "linked";
    return peer->record.key.size ? "away" : "invited";
}

static int list(struct session *session, void *request, struct drover_error *err)
{
    (void)request;
    (void)err;
    const struct peer *authority = peers_find(DROVER_AUTHORITY);
    ARRAY_EACH(peer, peers_all())
        session_reply(session, MESSAGE_PEER_ROW,
                      &(struct peer_row){ .name = (*peer)->record.name,
                                          .is_authority = *peer == authority,
                                          .state = (char *)state_of(*peer),
                                          .fault = (*peer)->fault,
                                          .has_tried_all = (*peer)->attempts >=
                                                           (*peer)->record.addresses.count });
    return REQUEST_DONE;
}

const struct request_handler list_peers_handler = { .serve = list };
