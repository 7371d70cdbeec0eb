#include "execd/door.h"

#include "base/hex.h"
#include "base/log.h"
#include "base/random.h"
#include "execd/uplink.h"
#include "execd/visitors.h"
#include "helper/helper.h"
#include "net/tcp.h"
#include "net/tls.h"
#include "wire/codec.h"

#define PROGRAM "drover-bridge"

enum {
    REOPEN_MS = 1000
};

static void reopen(uv_timer_t *timer)
{
    door_announce(CONTAINER_OF(timer, struct execd, reopening));
}

static void on_message(void *owner, struct message *message)
{
    struct execd *execd = owner;
    int fd = message->type == MESSAGE_VISIT ? link_detach(execd->bridge->link) : -1;
    if (fd >= 0)
        visitors_admit(execd, fd, message->body);
}

static void on_lost(void *owner)
{
    struct execd *execd = owner;
    log_warning(PROGRAM " has gone, and with it the streams to other hosts");
    helper_release(execd->bridge);
    execd->bridge = NULL;
    record_clear(&door_schema, &execd->door);
    uv_timer_start(&execd->reopening, reopen, REOPEN_MS, 0);
}

static int provide_bridge(struct execd *execd, struct drover_error *err)
{
    static const struct link_handlers handlers = { .message = on_message, .lost = on_lost };
    if (execd->bridge)
        return 0;
    struct texts arguments = { 0 };
    texts_add(&arguments, PROGRAM);
    execd->bridge = helper_start(&execd->daemon.loop, &arguments, &handlers, execd, err);
    texts_clear(&arguments);
    if (execd->bridge)
        link_take_descriptors(execd->bridge->link);
    return execd->bridge ? 0 : -1;
}

static int open_door(struct execd *execd, struct address place, struct drover_error *err)
{
    place.port = execd->site.execd_port;
    int fd = provide_bridge(execd, err) < 0 ? -1 : tcp_listen(&place, err);
    if (fd < 0)
        return -1;
    execd->door_place = tcp_own_address(fd);
    free(execd->door.address);
    execd->door.address = address_format(&execd->door_place);
    link_attach(execd->bridge->link, fd);
    link_send(execd->bridge->link, MESSAGE_DOOR, &execd->door);
    return 0;
}

static void change_key(struct execd *execd)
{
    bytes_clear(&execd->door.key);
    execd->door.key = random_bytes(KEY_SIZE);
    if (execd->door.address)
        link_send(execd->bridge->link, MESSAGE_DOOR_KEY, &execd->door);
}

/* It is on the network over which the host talks to the master, whose address may have changed. */
void door_announce(struct execd *execd)
{
    if (!execd->joined || execd->front)
        return;
    change_key(execd);
    /* In a cluster that does not listen, passes come only from this host and its nodes. */
    if (!execd->is_remote && !execd->site.listen.port) {
        uplink_send(execd, MESSAGE_DOOR, &execd->door);
        return;
    }
    struct address place =
        execd->is_remote ? tcp_own_address(link_fd(execd->master)) : execd->site.listen;
    bool has_moved = execd->is_remote && !text_equal(place.host, execd->door_place.host);
    struct drover_error err;
    if ((!execd->door.address || has_moved) && open_door(execd, place, &err) < 0) {
        if (!text_equal(execd->door_fault, err.message))
            log_warning("other hosts cannot reach jobs here: %s", err.message);
        text_replace(&execd->door_fault, err.message);
        uv_timer_start(&execd->reopening, reopen, REOPEN_MS, 0);
        return;
    }
    uplink_send(execd, MESSAGE_DOOR, &execd->door);
}

/* Sockets that wait for it count against no user's allowance. */
static int check_bridge_keeps_up(const struct execd *execd, struct drover_error *err)
{
    if (link_unsent(execd->bridge->link) == 0)
        return 0;
    return FAIL_AS(err, DROVER_ERROR_AGAIN, PROGRAM " on host %s is busy", execd->daemon.host);
}

void door_send_through(struct execd *execd, struct link *client, const struct pass *pass)
{
    struct drover_error err;
    if (provide_bridge(execd, &err) < 0 || check_bridge_keeps_up(execd, &err) < 0) {
        link_send_error(client, &err);
        link_close(client);
        return;
    }
    link_attach(execd->bridge->link, link_release(client));
    link_send(execd->bridge->link, MESSAGE_CONNECT, pass);
}

int door_check_pass(const struct execd *execd, const struct pass *pass, struct permit *permit,
                    struct drover_error *err)
{
    struct bytes encoded = { 0 };
    *permit = (struct permit){ 0 };
    bool holds = execd->door.key.size && pass->identity &&
                 tls_is_derived_key(&execd->door.key, pass->identity, &pass->key) &&
                 hex_decode(pass->identity, &encoded) == 0 &&
                 codec_decode(&permit_schema, encoded.data, encoded.size, permit, err) == 0;
    bytes_clear(&encoded);
    if (holds)
        return 0;
    return FAIL_AS(err, DROVER_ERROR_AGAIN, "the pass does not fit host %s", execd->daemon.host);
}

void door_start(struct execd *execd)
{
    uv_timer_init(&execd->daemon.loop, &execd->reopening);
}

void door_stop(struct execd *execd)
{
    helper_release(execd->bridge);
    record_clear(&door_schema, &execd->door);
    free(execd->door_fault);
    uv_close((uv_handle_t *)&execd->reopening, NULL);
}
