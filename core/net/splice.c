#include "net/splice.h"

#include <sys/socket.h>

#include "net/tcp.h"

#define MOST_UNSENT (256 * KIB)

struct side {
    uv_poll_t poll;
    struct channel channel;
    int watched;
    bool has_ended; /* nothing more comes from it */
    bool is_shut;   /* nothing more goes to it */
};

struct splice {
    struct side sides[2];
    struct ration ration;
    int open_handles;
    LIST_ENTRY(splice) in_list;
};

static void on_closed(uv_handle_t *handle)
{
    struct splice *splice = handle->data;
    if (--splice->open_handles == 0)
        free(splice);
}

static void close_splice(struct splice *splice)
{
    LIST_REMOVE(splice, in_list);
    ration_close(&splice->ration);
    for (size_t i = 0; i < LENGTH_OF(splice->sides); i++) {
        uv_close((uv_handle_t *)&splice->sides[i].poll, on_closed);
        channel_close(&splice->sides[i].channel);
    }
}

static bool has_room(const struct side *side)
{
    return side->is_shut || channel_unsent(&side->channel) < MOST_UNSENT;
}

static void take_input(struct side *from, struct side *to)
{
    if (from->has_ended || !has_room(to))
        return;
    from->has_ended = channel_fill(&from->channel) < 0;
    struct buffer *input = &from->channel.in;
    if (input->size && !to->is_shut)
        buffer_add(&to->channel.out, input->data, input->size);
    buffer_clear(input);
}

/*
 * An end is passed on as a shutdown, and that side is then read until it ends too. Closing with
 * input unread would reset the connection, and the peer could lose the last of the output.
 */
static void give_output(struct side *to, const struct side *from)
{
    if (to->is_shut)
        return;
    to->is_shut =
        channel_flush(&to->channel) < 0 || (from->has_ended && channel_unsent(&to->channel) == 0);
    if (to->is_shut)
        shutdown(to->channel.fd, SHUT_WR);
}

static void on_ready(uv_poll_t *poll, int status, int events);

static void watch(struct side *side, const struct side *other)
{
    int events = 0;
    if (!side->has_ended && has_room(other))
        events |= UV_READABLE;
    if (!side->is_shut && channel_unsent(&side->channel) > 0)
        events |= UV_WRITABLE;
    if (events != side->watched)
        uv_poll_start(&side->poll, events, on_ready);
    side->watched = events;
}

static bool is_too_heavy(struct splice *splice)
{
    struct drover_error ignored;
    ration_hold(&splice->ration, channel_weight(&splice->sides[0].channel) +
                                     channel_weight(&splice->sides[1].channel));
    return ration_check_memory(&splice->ration, &ignored) < 0;
}

static void on_ready(uv_poll_t *poll, int status, int events)
{
    struct splice *splice = poll->data;
    struct side *side = CONTAINER_OF(poll, struct side, poll);
    struct side *other = &splice->sides[side == splice->sides];
    if (status < 0)
        side->watched = 0; /* libuv has stopped watching, though input may be left */
    if (status < 0 || (events & UV_READABLE))
        take_input(side, other);
    give_output(side, other);
    give_output(other, side);
    bool is_over = side->has_ended && other->has_ended && side->is_shut && other->is_shut;
    if (is_over || is_too_heavy(splice)) {
        close_splice(splice);
        return;
    }
    watch(side, other);
    watch(other, side);
}

void splice_open_rationed(struct splices *list, uv_loop_t *loop, struct channel first,
                          struct channel second, struct ration *ration)
{
    struct splice *splice = xalloc(sizeof *splice);
    splice->ration = *ration;
    *ration = (struct ration){ 0 };
    splice->sides[0].channel = first;
    splice->sides[1].channel = second;
    splice->open_handles = LENGTH_OF(splice->sides);
    LIST_INSERT_HEAD(list, splice, in_list);
    for (size_t i = 0; i < LENGTH_OF(splice->sides); i++) {
        struct side *side = &splice->sides[i];
        uv_poll_init(loop, &side->poll, side->channel.fd);
        side->poll.data = splice;
        watch(side, &splice->sides[1 - i]);
    }
}

void splices_close_unheard(struct splices *list)
{
    for (struct splice *splice = LIST_FIRST(list), *next; splice; splice = next) {
        next = LIST_NEXT(splice, in_list);
        if (tcp_is_unheard(splice->sides[0].channel.fd) ||
            tcp_is_unheard(splice->sides[1].channel.fd))
            close_splice(splice);
    }
}

void splices_close_all(struct splices *list)
{
    while (!LIST_EMPTY(list))
        close_splice(LIST_FIRST(list));
}
