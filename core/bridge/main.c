/*
 * drover-bridge carries the streams of qrsh and its kin between hosts. The execd starts it, and
 * hands it the sockets. It outlives the execd for as long as it has a stream to carry.
 */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/files.h"
#include "base/hex.h"
#include "net/call.h"
#include "net/porter.h"
#include "net/splice.h"
#include "wire/codec.h"
#include "wire/link.h"

enum {
    ROUND_MS = 5000
};

struct bridge {
    uv_loop_t loop;
    struct link *execd;
    struct porter *porter; /* NULL until the execd opens its door */
    struct bytes key;
    struct splices splices;
    uv_timer_t rounds;
};

/* A local client on its way to another host. */
struct departure {
    struct bridge *bridge;
    struct channel client;
    struct ration ration;
    struct pass pass;
};

static void on_call_done(void *owner, struct tls_outcome *outcome)
{
    struct departure *departure = owner;
    struct bridge *bridge = departure->bridge;
    if (outcome->channel.fd >= 0) {
        message_encode(&departure->client.out, MESSAGE_DONE, NULL);
        splice_open_rationed(&bridge->splices, &bridge->loop, departure->client, outcome->channel,
                             &departure->ration);
    } else {
        /* An execd that has just restarted has a new door, and a new pass will fit that. */
        struct drover_error err;
        error_set(&err, DROVER_ERROR_AGAIN, "cannot reach host %s at %s: %s",
                  text_or(departure->pass.host, ""), departure->pass.address,
                  outcome->error.message);
        channel_turn_away(&departure->client, &err);
        ration_close(&departure->ration);
    }
    record_clear(&pass_schema, &departure->pass);
    free(departure);
}

static void depart(struct bridge *bridge, const struct pass *pass, int client)
{
    struct address address;
    struct drover_error err;
    if (!pass->identity || address_parse(text_or(pass->address, ""), &address, &err) < 0) {
        close(client);
        return;
    }
    struct channel channel = channel_open(client);
    struct ration ration = { 0 };
    if (ration_open_for_peer(&ration, client, SPLICE_DESCRIPTORS, &err) < 0) {
        channel_turn_away(&channel, &err);
        return;
    }
    struct departure *departure = xalloc(sizeof *departure);
    *departure = (struct departure){ .bridge = bridge, .client = channel, .ration = ration };
    record_copy(&pass_schema, &departure->pass, pass);
    call_place(&bridge->loop, &address, pass->identity, &pass->key, on_call_done, departure);
}

static struct bytes find_key(void *owner, const char *identity)
{
    return tls_derive_key(&((struct bridge *)owner)->key, identity);
}

/* The handshake has shown that the master wrote this permit. */
static void admit(void *owner, struct tls_outcome *outcome)
{
    struct bridge *bridge = owner;
    struct bytes encoded;
    struct permit permit = { 0 };
    struct ration ration = { 0 };
    int ends[2];
    if (hex_decode(outcome->identity, &encoded) == 0 &&
        codec_decode(&permit_schema, encoded.data, encoded.size, &permit, &outcome->error) == 0 &&
        ration_open(&ration, text_or(permit.owner.name, ""), SPLICE_DESCRIPTORS, &outcome->error) ==
            0 &&
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0, ends) == 0) {
        link_attach(bridge->execd, ends[1]);
        link_send(bridge->execd, MESSAGE_VISIT, &permit);
        splice_open_rationed(&bridge->splices, &bridge->loop, channel_open(ends[0]),
                             outcome->channel, &ration);
    } else {
        channel_close(&outcome->channel);
    }
    ration_close(&ration);
    record_clear(&permit_schema, &permit);
    bytes_clear(&encoded);
}

static void take_key(struct bridge *bridge, const struct door *door)
{
    bytes_clear(&bridge->key);
    bridge->key = bytes_copy(door->key.data, door->key.size);
}

static void open_door(struct bridge *bridge, const struct door *door, int listener)
{
    porter_close(bridge->porter);
    take_key(bridge, door);
    bridge->porter = porter_open(&bridge->loop, listener, find_key, admit, bridge);
}

static void on_message(void *owner, struct message *message)
{
    struct bridge *bridge = owner;
    if (message->type == MESSAGE_DOOR_KEY) {
        take_key(bridge, message->body);
        return;
    }
    int fd = link_detach(bridge->execd);
    if (fd >= 0 && message->type == MESSAGE_CONNECT)
        depart(bridge, message->body, fd);
    else if (fd >= 0 && message->type == MESSAGE_DOOR)
        open_door(bridge, message->body, fd);
    else
        close_fd(&fd);
}

static void on_execd_lost(void *owner)
{
    struct bridge *bridge = owner;
    porter_close(bridge->porter);
    link_close(bridge->execd);
}

static void make_round(uv_timer_t *timer)
{
    splices_close_unheard(&CONTAINER_OF(timer, struct bridge, rounds)->splices);
}

int main(void)
{
    static const struct link_handlers handlers = { .message = on_message, .lost = on_execd_lost };
    static struct bridge bridge;
    if (fcntl(HELPER_CHANNEL_FD, F_GETFD) < 0) {
        fputs("drover-bridge: only drover-execd starts this program\n", stderr);
        return EXIT_FAILURE;
    }
    signal(SIGPIPE, SIG_IGN);
    uv_loop_init(&bridge.loop);
    bridge.execd = link_open(&bridge.loop, HELPER_CHANNEL_FD, &handlers, &bridge);
    link_take_descriptors(bridge.execd);
    uv_timer_init(&bridge.loop, &bridge.rounds);
    uv_timer_start(&bridge.rounds, make_round, ROUND_MS, ROUND_MS);
    uv_unref((uv_handle_t *)&bridge.rounds);
    uv_run(&bridge.loop, UV_RUN_DEFAULT);
    uv_close((uv_handle_t *)&bridge.rounds, NULL);
    uv_run(&bridge.loop, UV_RUN_DEFAULT);
    uv_loop_close(&bridge.loop);
    bytes_clear(&bridge.key);
    return EXIT_SUCCESS;
}
