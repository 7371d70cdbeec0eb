/*
 * A cluster that joins makes its own key, and stores it with the token's secret. It calls with the
 * secret, to hand the key over, and then with the key. Until that has worked it tries both, since
 * after a crash on either side it cannot know which of them does.
 */
#include "master/peers.h"

#include <string.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/random.h"
#include "master/broker.h"

enum {
    AUTHORITY_ID = 0,
    FIRST_PAUSE_MS = 50,
    LONGEST_PAUSE_MS = 2000,
    PULSES_PER_SILENCE = 4
};

#define RECORD struct peer_record
SCHEMA(peer_record, FIELD(1, id), REQUIRED(2, name), FIELD(3, key), FIELD(4, invitation),
       MOMENT(5, expiry), FIELD(6, addresses));
#undef RECORD

static struct {
    struct master *master;
    struct peer_list all;
} peers;

static bool is_authority(const struct peer *peer)
{
    return peer->record.id == AUTHORITY_ID;
}

static const char *name_of(const struct peer *peer)
{
    return is_authority(peer) ? DROVER_AUTHORITY : peer->record.name;
}

const struct peer_list *peers_all(void)
{
    return &peers.all;
}

bool peers_exist(void)
{
    return peers.all.count > 0;
}

struct peer *peers_find(const char *name)
{
    ARRAY_EACH(peer, &peers.all)
        if (strcasecmp(name_of(*peer), name) == 0)
            return *peer;
    return NULL;
}

struct peer *peers_add(bool as_authority, const char *name)
{
    struct peer *peer = xalloc(sizeof *peer);
    peer->record.id = as_authority ? AUTHORITY_ID : random_id();
    peer->record.name = text_in_lower_case(name);
    *ARRAY_PUSH(&peers.all) = peer;
    return peer;
}

void peers_save(const struct peer *peer)
{
    journal_put_row(peers.master->journal, TABLE_PEERS, peer->record.id, &peer_record_schema,
                    &peer->record);
}

static void tell_broker(const struct peer *peer)
{
    const struct broker *broker = broker_use();
    if (broker && broker->ops->linked)
        broker->ops->linked(broker->self, name_of(peer), peer->fault);
}

/* Takes over `fault`, which is NULL once it is linked. */
static void note_fault(struct peer *peer, char *fault)
{
    bool is_news = !text_equal(fault, peer->fault);
    free(peer->fault);
    peer->fault = fault;
    if (is_news && fault && !peers.master->stopping)
        log_warning("no link to %s%s: %s", is_authority(peer) ? "the authority" : "cluster ",
                    name_of(peer), fault);
    tell_broker(peer);
}

static void hang_up(struct peer *peer, const char *reason)
{
    struct session *session = peer->session;
    if (!session)
        return;
    peer->session = NULL;
    peer->next_call = clock_monotonic() + FIRST_PAUSE_MS;
    session->peer = NULL;
    session_close(session);
    note_fault(peer, xstrdup(reason));
}

void peers_leave(struct session *session)
{
    struct peer *peer = session->peer;
    session->peer = NULL;
    peer->session = NULL;
    peer->next_call = clock_monotonic() + FIRST_PAUSE_MS;
    if (!session->is_invited)
        note_fault(peer, xstrdup("the connection was closed"));
}

static void free_peer(struct peer *peer)
{
    call_cancel(peer->call);
    record_clear(&peer_record_schema, &peer->record);
    free(peer->fault);
    free(peer);
}

void peers_remove(struct peer *peer)
{
    hang_up(peer, "the link was given up");
    journal_delete_row(peers.master->journal, TABLE_PEERS, peer->record.id);
    size_t index = 0;
    while (peers.all.items[index] != peer)
        index++;
    ARRAY_REMOVE(&peers.all, &peers.all.items[index]);
    free_peer(peer);
}

static int restore_peer(void *context, int64_t key, void *record, struct drover_error *err)
{
    (void)context;
    if (key == AUTHORITY_ID && ((struct peer_record *)record)->addresses.count == 0)
        return FAIL(err, "the authority has no address");
    struct peer *peer = xalloc(sizeof *peer);
    record_copy(&peer_record_schema, &peer->record, record);
    *ARRAY_PUSH(&peers.all) = peer;
    return 0;
}

int peers_open(struct master *master, struct drover_error *err)
{
    peers.master = master;
    return store_read_rows(&master->store, TABLE_PEERS, 0, &peer_record_schema, restore_peer, NULL,
                           err);
}

void peers_close(void)
{
    ARRAY_EACH(peer, &peers.all)
        free_peer(*peer);
    ARRAY_CLEAR(&peers.all);
}

bool peers_own_identity(const char *identity)
{
    return text_starts_with(identity, IDENTITY_OF_PEER) ||
           text_starts_with(identity, IDENTITY_OF_INVITED_PEER);
}

static struct peer *find_caller(const char *identity)
{
    struct peer *peer = peers_find(strchr(identity, ' ') + 1);
    return peer && !is_authority(peer) ? peer : NULL;
}

const struct bytes *peers_secret(const char *identity)
{
    const struct peer *peer = find_caller(identity);
    if (peer && text_starts_with(identity, IDENTITY_OF_PEER))
        return &peer->record.key;
    return peer && clock_now() < peer->record.expiry ? &peer->record.invitation : NULL;
}

static void link_up(struct peer *peer, struct channel channel, bool is_invited)
{
    hang_up(peer, "it has connected again");
    peer->session = session_open_peer(peers.master, channel, peer);
    peer->session->is_invited = is_invited;
    peer->heard = clock_monotonic();
    peer->greeted = peer->heard;
    if (is_invited)
        return;
    peer->attempts = 0;
    note_fault(peer, NULL);
}

void peers_admit(struct channel channel, const char *identity)
{
    if (peers.master->fault || broker_fault())
        channel_close(&channel);
    else
        link_up(find_caller(identity), channel, !text_starts_with(identity, IDENTITY_OF_PEER));
}

static void use_up_token(struct peer *peer)
{
    bytes_clear(&peer->record.invitation);
    peer->record.expiry = 0;
    peers_save(peer);
}

/* The one message on a token's connection: the key one way, and an echo for "stored" the other. */
static void finish_joining(struct peer *peer, const struct message *message)
{
    const struct joining *joining = message->body;
    if (is_authority(peer) || message->type != MESSAGE_JOIN || joining->key.size != KEY_SIZE ||
        !peer->record.invitation.size) {
        session_close(peer->session);
        return;
    }
    bytes_clear(&peer->record.key);
    peer->record.key = bytes_copy(joining->key.data, joining->key.size);
    use_up_token(peer);
    log_info("cluster %s has used its token", peer->record.name);
    session_reply(peer->session, MESSAGE_PEER_ECHO, NULL);
}

void peers_receive(struct session *session, const struct message *message)
{
    struct peer *peer = session->peer;
    peer->heard = clock_monotonic();
    if (session->is_invited) {
        finish_joining(peer, message);
        return;
    }
    const struct broker *broker = message->type == MESSAGE_BROKER_TEXT ? broker_use() : NULL;
    if (broker && broker->ops->receive)
        broker->ops->receive(broker->self, name_of(peer),
                             ((const struct broker_text *)message->body)->text);
    /* The other end's max_unheard may be far shorter than this one's. */
    if (message->type == MESSAGE_PEER_PULSE)
        session_reply(session, MESSAGE_PEER_ECHO, NULL);
}

void peers_send(const char *name, const char *text)
{
    const struct peer *peer = peers_find(name);
    if (peer && peer->session && !peer->session->is_invited)
        session_reply(peer->session, MESSAGE_BROKER_TEXT, &(struct broker_text){ (char *)text });
}

static bool calls_with_token(const struct peer *peer)
{
    return peer->record.invitation.size && !peer->tries_key;
}

static const char *address_to_call(const struct peer *peer)
{
    return peer->record.addresses.items[peer->attempts % peer->record.addresses.count];
}

static void fail_call(struct peer *peer, const struct drover_error *err)
{
    bool is_refusal = err->code == DROVER_ERROR_DENIED;
    bool had_token = peer->record.invitation.size;
    if (is_refusal)
        peer->tries_key = !peer->tries_key;
    peer->is_refused = is_refusal && had_token && !peer->is_refused;
    if (peer->is_refused)
        return;
    note_fault(peer, is_refusal
                         ? xformat("the authority at %s refuses this cluster's %s; get a token "
                                   "there with \"drover license invite %s\"",
                                   address_to_call(peer),
                                   had_token ? "token, which is used, replaced or expired" : "key",
                                   peer->record.name)
                         : xformat("cannot reach %s: %s", address_to_call(peer), err->message));
    peer->attempts++;
    peer->next_call =
        clock_monotonic() + MIN(FIRST_PAUSE_MS * (int64_t)peer->attempts, LONGEST_PAUSE_MS);
}

static void on_called(void *owner, struct tls_outcome *outcome)
{
    struct peer *peer = owner;
    peer->call = NULL;
    if (outcome->channel.fd < 0) {
        fail_call(peer, &outcome->error);
        return;
    }
    /* It has stepped down since it called. Its state is about to go, and its tickets are old. */
    if (peers.master->fault) {
        channel_close(&outcome->channel);
        return;
    }
    bool has_token = calls_with_token(peer);
    peer->is_refused = false;
    peer->tries_key = true;
    link_up(peer, outcome->channel, has_token);
    if (has_token)
        session_reply(peer->session, MESSAGE_JOIN, &(struct joining){ .key = peer->record.key });
    else if (peer->record.invitation.size)
        use_up_token(peer);
}

static void call_authority(struct peer *peer)
{
    struct address address;
    struct drover_error err;
    if (address_parse(address_to_call(peer), &address, &err) < 0) {
        fail_call(peer, &err);
        return;
    }
    bool has_token = calls_with_token(peer);
    char *identity =
        xformat("%s%s", has_token ? IDENTITY_OF_INVITED_PEER : IDENTITY_OF_PEER, peer->record.name);
    peer->call =
        call_place(&peers.master->daemon.loop, &address, identity,
                   has_token ? &peer->record.invitation : &peer->record.key, on_called, peer);
    free(identity);
}

static int64_t keep_alive(struct peer *peer, int64_t now)
{
    double seconds = config_get_number(peers.master->state->cluster->global, "max_unheard");
    int64_t patience = (int64_t)(seconds * MS_PER_SECOND);
    int64_t period = patience / PULSES_PER_SILENCE;
    if (now - peer->heard > patience) {
        hang_up(peer, "it has been silent for longer than max_unheard");
        return 0;
    }
    if (now - peer->greeted >= period && !peer->session->is_invited) {
        peer->greeted = now;
        session_reply(peer->session, MESSAGE_PEER_PULSE, NULL);
    }
    return period;
}

static int64_t tend(struct peer *peer, int64_t now)
{
    if (peer->session)
        return keep_alive(peer, now);
    if (!is_authority(peer) || peer->call || broker_fault())
        return INT64_MAX;
    if (now >= peer->next_call)
        call_authority(peer);
    return peer->call ? INT64_MAX : peer->next_call - now;
}

int64_t peers_work(void)
{
    int64_t due = INT64_MAX;
    ARRAY_EACH(peer, &peers.all) {
        int64_t left = tend(*peer, clock_monotonic());
        due = MIN(due, left);
    }
    return due;
}
