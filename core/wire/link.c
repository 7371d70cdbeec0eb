#include "wire/link.h"

#include <errno.h>
#include <unistd.h>

#include "base/files.h"
#include "base/log.h"
#include "wire/socket.h"

enum {
    /* Enough to keep a socket's backlog from filling, when most callers are turned away. */
    LOCAL_ACCEPTS_AT_ONCE = 1024,
    ACCEPTS_AT_ONCE = 64,
    ACCEPT_PAUSE_MS = 100
};

struct link {
    uv_poll_t poll;
    struct channel channel;
    const struct link_handlers *handlers; /* NULL once closed */
    void *owner;
    struct ration ration;
    size_t owners_bytes;
    int watched;
    bool paused;
    bool wants_turn; /* there is something to handle although nothing new may arrive */
};

struct listener {
    uv_poll_t poll;
    uv_timer_t pause;
    int fd;
    int accepts_at_once;
    int open_handles;
    void (*accepted)(void *owner, int fd);
    void *owner;
};

static void on_ready(uv_poll_t *poll, int status, int events);

/* Watching for room to write is also how a link asks the loop for a turn. */
static void watch(struct link *link)
{
    int events = UV_DISCONNECT;
    bool holds_input = link->channel.in.size > link->channel.in_offset;
    if (!link->paused || !holds_input)
        events |= UV_READABLE;
    if (channel_unsent(&link->channel) > 0 || link->wants_turn)
        events |= UV_WRITABLE;
    if (link->handlers && events != link->watched)
        uv_poll_start(&link->poll, events, on_ready);
    link->watched = events;
}

/* Returns -1 if the peer spoke nonsense. */
static int dispatch(struct link *link)
{
    while (link->handlers && !link->paused) {
        struct message message;
        struct drover_error err;
        int status = channel_next(&link->channel, &message, &err);
        if (status < 0)
            link_send_error(link, &err);
        if (status <= 0)
            return status;
        link->handlers->message(link->owner, &message);
        message_clear(&message);
    }
    return 0;
}

/* Tells the peer if its user holds too much memory. */
static bool is_too_heavy(struct link *link)
{
    struct drover_error err;
    link_charge(link, link->owners_bytes);
    if (ration_check_memory(&link->ration, &err) == 0)
        return false;
    link_send_error(link, &err);
    return true;
}

static void take_turn(struct link *link, int status, int events)
{
    bool was_waiting = channel_unsent(&link->channel) > 0;
    /* What has been read is handled before more is, or a client could run ahead without bound. */
    bool readable = (events & UV_READABLE) && !link->wants_turn;
    bool has_input = status < 0 || readable || (events & UV_DISCONNECT);
    link->wants_turn = false;
    bool broken = channel_flush(&link->channel) < 0;
    bool written = channel_unsent(&link->channel) == 0;
    /* A peer that no longer reads may have left messages, so those come first. */
    bool at_end = has_input ? channel_fill(&link->channel) < 0 || status < 0 : broken;

    bool lost = dispatch(link) < 0 || at_end || is_too_heavy(link);
    if (link->handlers && lost)
        link->handlers->lost(link->owner);
    else if (link->handlers && link->handlers->drained && was_waiting && written)
        link->handlers->drained(link->owner);
    watch(link);
}

/* A link whose user has had their time stays ready, and so is offered the loop's next turn. */
static void on_ready(uv_poll_t *poll, int status, int events)
{
    struct link *link = CONTAINER_OF(poll, struct link, poll);
    if (status == 0 && !ration_has_time(&link->ration, LABOUR_READING, (int64_t)uv_now(poll->loop)))
        return;
    struct bout bout = bout_begin(&link->ration, LABOUR_READING);
    take_turn(link, status, events);
    bout_end(&bout);
}

struct link *link_open(uv_loop_t *loop, int fd, const struct link_handlers *handlers, void *owner)
{
    return link_adopt(loop, channel_open(fd), handlers, owner);
}

struct link *link_adopt(uv_loop_t *loop, struct channel channel,
                        const struct link_handlers *handlers, void *owner)
{
    struct link *link = xalloc(sizeof *link);
    link->channel = channel;
    link_hand_over(link, handlers, owner);
    int status = uv_poll_init(loop, &link->poll, channel.fd);
    if (status < 0) {
        log_error("cannot watch a socket: %s", uv_strerror(status));
        abort();
    }
    watch(link);
    return link;
}

void link_hand_over(struct link *link, const struct link_handlers *handlers, void *owner)
{
    link->handlers = handlers;
    link->owner = owner;
}

static void free_link(uv_handle_t *handle)
{
    free(CONTAINER_OF(handle, struct link, poll));
}

int link_release(struct link *link)
{
    int fd = link->channel.fd;
    link->channel.fd = -1;
    link->handlers = NULL;
    uv_close((uv_handle_t *)&link->poll, free_link);
    channel_close(&link->channel);
    ration_close(&link->ration);
    return fd;
}

void link_close(struct link *link)
{
    if (link)
        close(link_release(link));
}

static void flush(struct link *link)
{
    channel_flush(&link->channel);
    watch(link);
}

void link_send(struct link *link, enum message_type type, const void *body)
{
    message_encode(&link->channel.out, type, body);
    flush(link);
}

void link_send_error(struct link *link, const struct drover_error *err)
{
    message_encode_error(&link->channel.out, err);
    flush(link);
}

void link_send_frames(struct link *link, const struct buffer *frames)
{
    buffer_add(&link->channel.out, frames->data, frames->size);
    flush(link);
}

void link_attach(struct link *link, int fd)
{
    channel_attach(&link->channel, fd);
}

void link_take_descriptors(struct link *link)
{
    link->channel.takes_descriptors = true;
}

int link_detach(struct link *link)
{
    return channel_detach(&link->channel);
}

size_t link_unsent(const struct link *link)
{
    return channel_unsent(&link->channel);
}

int link_fd(const struct link *link)
{
    return link->channel.fd;
}

struct ration *link_ration(struct link *link)
{
    return &link->ration;
}

void link_charge(struct link *link, size_t bytes)
{
    link->owners_bytes = bytes;
    ration_hold(&link->ration, channel_weight(&link->channel) + bytes);
}

void link_pause(struct link *link)
{
    link->paused = true;
}

void link_resume(struct link *link)
{
    link->paused = false;
    link->wants_turn = link->channel.in.size > link->channel.in_offset;
    watch(link);
}

static void on_connection(uv_poll_t *poll, int status, int events);

static void listen_again(uv_timer_t *timer)
{
    uv_poll_start(&CONTAINER_OF(timer, struct listener, pause)->poll, UV_READABLE, on_connection);
}

static void on_connection(uv_poll_t *poll, int status, int events)
{
    (void)status;
    (void)events;
    struct listener *listener = CONTAINER_OF(poll, struct listener, poll);
    for (int i = 0; i < listener->accepts_at_once; i++) {
        int fd = accept4(listener->fd, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
        if (fd < 0 && errno != EAGAIN && errno != EINTR && errno != ECONNABORTED) {
            log_warning("cannot accept a connection: %m");
            uv_poll_stop(poll);
            uv_timer_start(&listener->pause, listen_again, ACCEPT_PAUSE_MS, 0);
        }
        if (fd < 0)
            return;
        listener->accepted(listener->owner, fd);
    }
}

struct listener *listener_open(uv_loop_t *loop, const char *path,
                               void (*accepted)(void *owner, int fd), void *owner,
                               struct drover_error *err)
{
    int fd = socket_listen(path, err);
    if (fd < 0)
        return NULL;
    struct listener *listener = listener_adopt(loop, fd, accepted, owner);
    listener->accepts_at_once = LOCAL_ACCEPTS_AT_ONCE;
    return listener;
}

struct listener *listener_adopt(uv_loop_t *loop, int fd, void (*accepted)(void *owner, int fd),
                                void *owner)
{
    struct listener *listener = xalloc(sizeof *listener);
    *listener = (struct listener){ .fd = fd,
                                   .accepts_at_once = ACCEPTS_AT_ONCE,
                                   .open_handles = 2,
                                   .accepted = accepted,
                                   .owner = owner };
    uv_poll_init(loop, &listener->poll, fd);
    uv_timer_init(loop, &listener->pause);
    listener->poll.data = listener;
    listener->pause.data = listener;
    listen_again(&listener->pause);
    return listener;
}

static void on_listener_handle_closed(uv_handle_t *handle)
{
    struct listener *listener = handle->data;
    if (--listener->open_handles == 0)
        free(listener);
}

void listener_close(struct listener *listener)
{
    if (!listener)
        return;
    uv_close((uv_handle_t *)&listener->poll, on_listener_handle_closed);
    uv_close((uv_handle_t *)&listener->pause, on_listener_handle_closed);
    close_fd(&listener->fd);
}
