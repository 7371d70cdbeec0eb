#include "wire/channel.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/files.h"

enum {
    READ_SIZE = 64 * 1024,
    DESCRIPTORS_AT_ONCE = 16,
};

union control {
    char space[CMSG_SPACE(DESCRIPTORS_AT_ONCE * sizeof(int))];
    struct cmsghdr alignment;
};

struct channel channel_open(int fd)
{
    return (struct channel){ .fd = fd, .cancel_fd = -1 };
}

static void close_first(struct descriptors *descriptors, size_t count)
{
    for (; count > 0; count--) {
        close(descriptors->items[0]);
        ARRAY_REMOVE(descriptors, descriptors->items);
    }
}

void channel_close(struct channel *channel)
{
    if (channel->cipher)
        channel->cipher->destroy(channel->cipher);
    close_fd(&channel->fd);
    close_first(&channel->received, channel->received.count);
    close_first(&channel->to_send, channel->to_send.count);
    ARRAY_CLEAR(&channel->received);
    ARRAY_CLEAR(&channel->to_send);
    buffer_clear(&channel->in);
    buffer_clear(&channel->out);
    *channel = channel_open(-1);
}

void channel_attach(struct channel *channel, int fd)
{
    *ARRAY_PUSH(&channel->to_send) = fd;
}

int channel_detach(struct channel *channel)
{
    if (channel->received.count == 0)
        return -1;
    int fd = channel->received.items[0];
    ARRAY_REMOVE(&channel->received, channel->received.items);
    return fd;
}

size_t channel_unsent(const struct channel *channel)
{
    return channel->out.size - channel->out_offset;
}

/* Descriptors ride on the earliest bytes that they can, so none arrives after its message. */
static ssize_t send_some(struct channel *channel)
{
    if (channel->cipher)
        return channel->cipher->send(channel->cipher, channel->out.data + channel->out_offset,
                                     channel_unsent(channel));
    size_t count = MIN(channel->to_send.count, (size_t)DESCRIPTORS_AT_ONCE);
    struct iovec data = { .iov_base = channel->out.data + channel->out_offset,
                          .iov_len = count < channel->to_send.count ? 1 : channel_unsent(channel) };
    struct msghdr header = { .msg_iov = &data, .msg_iovlen = 1 };
    union control control = { 0 };
    if (count) {
        header.msg_control = control.space;
        header.msg_controllen = CMSG_SPACE(count * sizeof(int));
        control.alignment = (struct cmsghdr){ .cmsg_len = CMSG_LEN(count * sizeof(int)),
                                              .cmsg_level = SOL_SOCKET,
                                              .cmsg_type = SCM_RIGHTS };
        memcpy(CMSG_DATA(&control.alignment), channel->to_send.items, count * sizeof(int));
    }
    ssize_t sent = sendmsg(channel->fd, &header, MSG_NOSIGNAL | MSG_DONTWAIT);
    if (sent > 0)
        close_first(&channel->to_send, count);
    return sent;
}

/* Drops the used front of a buffer once that is cheap, and frees a large one that is spent. */
static void compact(struct buffer *buffer, size_t *offset)
{
    if (*offset < buffer->size - *offset)
        return;
    if (*offset == buffer->size && buffer->capacity > 4 * (size_t)READ_SIZE)
        buffer_clear(buffer);
    else
        buffer_consume(buffer, *offset);
    *offset = 0;
}

int channel_flush(struct channel *channel)
{
    while (channel_unsent(channel) > 0) {
        ssize_t sent = send_some(channel);
        if (sent < 0 && errno == EAGAIN)
            break;
        if (sent < 0 && errno != EINTR)
            return -1;
        if (sent > 0)
            channel->out_offset += (size_t)sent;
    }
    compact(&channel->out, &channel->out_offset);
    return 0;
}

int channel_send(struct channel *channel, enum message_type type, const void *body)
{
    message_encode(&channel->out, type, body);
    return channel_flush(channel);
}

static void keep_descriptors(struct channel *channel, struct msghdr *header)
{
    for (struct cmsghdr *item = CMSG_FIRSTHDR(header); item; item = CMSG_NXTHDR(header, item)) {
        size_t size = item->cmsg_type == SCM_RIGHTS ? item->cmsg_len - CMSG_LEN(0) : 0;
        for (size_t offset = 0; offset < size; offset += sizeof(int))
            memcpy(ARRAY_PUSH(&channel->received), CMSG_DATA(item) + offset, sizeof(int));
    }
}

/* Reading through the stack keeps the buffers of thousands of quiet channels small. */
int channel_fill(struct channel *channel)
{
    char chunk[READ_SIZE];
    struct iovec data = { .iov_base = chunk, .iov_len = sizeof chunk };
    union control control;
    struct msghdr header = { .msg_iov = &data, .msg_iovlen = 1 };
    if (channel->takes_descriptors && !channel->cipher) {
        header.msg_control = control.space;
        header.msg_controllen = sizeof control.space;
    }
    ssize_t got = channel->cipher ? channel->cipher->receive(channel->cipher, chunk, sizeof chunk)
                                  : recvmsg(channel->fd, &header, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
    if (got <= 0)
        return got < 0 && (errno == EAGAIN || errno == EINTR) ? 0 : -1;
    keep_descriptors(channel, &header);
    buffer_add(&channel->in, chunk, (size_t)got);
    return 0;
}

int channel_next(struct channel *channel, struct message *message, struct drover_error *err)
{
    int status = message_decode(&channel->in, &channel->in_offset, message, err);
    compact(&channel->in, &channel->in_offset);
    return status;
}

static int await(const struct channel *channel, short events, int timeout, struct drover_error *err)
{
    struct pollfd watched[] = { { .fd = channel->fd, .events = events },
                                { .fd = channel->cancel_fd, .events = POLLIN } };
    if (poll(watched, LENGTH_OF(watched), timeout) == 0)
        return FAIL_AS(err, DROVER_ERROR_UNREACHABLE, "no answer came in time");
    return watched[1].revents ? FAIL_AS(err, DROVER_ERROR_CANCELLED, "interrupted") : 0;
}

int channel_receive(struct channel *channel, int timeout, struct message *message,
                    struct drover_error *err)
{
    for (;;) {
        int status = channel_next(channel, message, err);
        if (status != 0)
            return status < 0 ? -1 : 0;
        /* A peer that refuses to read on may still have said why. */
        bool writing = channel_flush(channel) == 0 && channel_unsent(channel) > 0;
        if (await(channel, writing ? POLLIN | POLLOUT : POLLIN, timeout, err) < 0)
            return -1;
        if (channel_fill(channel) < 0)
            return FAIL_AS(err, DROVER_ERROR_UNREACHABLE, "the connection was lost");
    }
}

int channel_drain(struct channel *channel, int timeout)
{
    while (channel_flush(channel) == 0) {
        if (channel_unsent(channel) == 0)
            return 0;
        struct drover_error ignored;
        if (await(channel, POLLOUT, timeout, &ignored) < 0)
            break;
    }
    return -1;
}
