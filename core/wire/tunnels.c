#include "wire/tunnels.h"

#include <errno.h>
#include <sys/param.h>
#include <sys/socket.h>

#include "base/files.h"

void tunnels_open(struct tunnels *tunnels, int64_t id, int fd, struct buffer *out)
{
    *ARRAY_PUSH(tunnels) = (struct tunnel){ .id = id, .fd = fd };
    message_encode(out, MESSAGE_TUNNEL_OPEN, &(struct stream_number){ id });
}

void tunnels_admit(struct tunnels *tunnels, int64_t id, struct buffer *out)
{
    if (tunnels->count < MAX_TUNNELS)
        *ARRAY_PUSH(tunnels) = (struct tunnel){ .id = id, .fd = -1 };
    else
        message_encode(out, MESSAGE_TUNNEL_CLOSE, &(struct stream_number){ id });
}

static void release(struct tunnel *tunnel)
{
    close_fd(&tunnel->fd);
    buffer_clear(&tunnel->pending);
}

void tunnels_close(struct tunnels *tunnels, struct tunnel *tunnel, struct buffer *out)
{
    if (!tunnel->is_closing)
        message_encode(out, MESSAGE_TUNNEL_CLOSE, &(struct stream_number){ tunnel->id });
    release(tunnel);
    ARRAY_REMOVE(tunnels, tunnel);
}

void tunnels_clear(struct tunnels *tunnels)
{
    ARRAY_EACH(tunnel, tunnels)
        release(tunnel);
    ARRAY_CLEAR(tunnels);
}

/* NULL is no error: messages may have been on their way when a tunnel was closed. */
static struct tunnel *find(const struct tunnels *tunnels, int64_t id)
{
    ARRAY_EACH(tunnel, tunnels)
        if (tunnel->id == id)
            return tunnel;
    return NULL;
}

static void take_data(struct tunnels *tunnels, const struct stream_data *data, struct buffer *out)
{
    struct tunnel *tunnel = find(tunnels, data->stream);
    if (!tunnel || data->data.size == 0)
        return;
    bool ignores_window = tunnel->pending.size + data->data.size > 2 * (size_t)STREAM_WINDOW;
    if (ignores_window) {
        tunnels_close(tunnels, tunnel, out);
        return;
    }
    buffer_add(&tunnel->pending, data->data.data, data->data.size);
    tunnel->is_answered = true;
}

static void take_credit(const struct tunnels *tunnels, const struct tunnel_credit *credit)
{
    struct tunnel *tunnel = find(tunnels, credit->tunnel);
    if (tunnel && credit->bytes > 0)
        tunnel->unacknowledged -= MIN(credit->bytes, tunnel->unacknowledged);
}

static void take_close(const struct tunnels *tunnels, const struct stream_number *id)
{
    struct tunnel *tunnel = find(tunnels, id->number);
    if (tunnel)
        tunnel->is_closing = true;
}

void tunnels_hear(struct tunnels *tunnels, const struct message *message, struct buffer *out)
{
    if (message->type == MESSAGE_TUNNEL_DATA)
        take_data(tunnels, message->body, out);
    else if (message->type == MESSAGE_TUNNEL_CREDIT)
        take_credit(tunnels, message->body);
    else if (message->type == MESSAGE_TUNNEL_CLOSE)
        take_close(tunnels, message->body);
}

/* One that is closing reads on, for nobody: its program may read only once it has written. */
static bool may_read(const struct tunnel *tunnel)
{
    return tunnel->is_closing || tunnel->unacknowledged < STREAM_WINDOW;
}

void tunnels_watch(const struct tunnels *tunnels, struct poll_set *set)
{
    ARRAY_EACH(tunnel, tunnels) {
        short events =
            (short)((may_read(tunnel) ? POLLIN : 0) | (tunnel->pending.size ? POLLOUT : 0));
        if (events)
            *ARRAY_PUSH(set) = (struct pollfd){ .fd = tunnel->fd, .events = events };
    }
}

/* What a program will never read is dropped, since what it wrote last has still to be read. */
static void feed(struct tunnel *tunnel, struct buffer *out)
{
    if (tunnel->pending.size == 0)
        return;
    ssize_t taken = send(tunnel->fd, tunnel->pending.data, tunnel->pending.size, MSG_NOSIGNAL);
    if (taken < 0 && (errno == EAGAIN || errno == EINTR))
        return;
    size_t gone = taken < 0 ? tunnel->pending.size : (size_t)taken;
    buffer_consume(&tunnel->pending, gone);
    message_encode(out, MESSAGE_TUNNEL_CREDIT,
                   &(struct tunnel_credit){ tunnel->id, (int64_t)gone });
}

/* Returns false at the socket's end. */
static bool drain(struct tunnel *tunnel, struct buffer *out)
{
    char chunk[STREAM_CHUNK];
    while (may_read(tunnel)) {
        ssize_t got = recv(tunnel->fd, chunk, sizeof chunk, 0);
        if (got <= 0)
            return got < 0 && (errno == EAGAIN || errno == EINTR);
        if (tunnel->is_closing)
            break;
        tunnel->unacknowledged += got;
        message_encode(out, MESSAGE_TUNNEL_DATA,
                       &(struct stream_data){ tunnel->id, { chunk, (size_t)got } });
    }
    return true;
}

/* Returns false once the tunnel has nothing more to do. */
static bool pump(struct tunnel *tunnel, struct buffer *out)
{
    if (tunnel->fd < 0)
        return !tunnel->is_closing;
    feed(tunnel, out);
    return drain(tunnel, out) && (!tunnel->is_closing || tunnel->pending.size > 0);
}

void tunnels_pump(struct tunnels *tunnels, struct buffer *out)
{
    for (size_t i = tunnels->count; i-- > 0;)
        if (!pump(&tunnels->items[i], out))
            tunnels_close(tunnels, &tunnels->items[i], out);
}
