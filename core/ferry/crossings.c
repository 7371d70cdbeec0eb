/* The loop that both ends of a ferry run. */
#include <errno.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "ferry/ferry.h"

enum {
    MAX_CROSSINGS = 4096,
    MAX_COMPLAINT = 300,
    BEATS_PER_PATIENCE = 4,
    DRAIN_MS = 5000,
};

static ssize_t write_out(struct cipher *cipher, const void *data, size_t size)
{
    return write(CONTAINER_OF(cipher, struct pipes, cipher)->out, data, size);
}

static ssize_t read_in(struct cipher *cipher, void *data, size_t size)
{
    return read(CONTAINER_OF(cipher, struct pipes, cipher)->channel.fd, data, size);
}

static void close_out(struct cipher *cipher)
{
    close_fd(&CONTAINER_OF(cipher, struct pipes, cipher)->out);
}

void ferry_connect(struct ferry *ferry, int in, int out)
{
    set_nonblocking(in);
    set_nonblocking(out);
    ferry->far = (struct pipes){ { write_out, read_in, close_out }, channel_open(in), out };
    ferry->far.channel.cipher = &ferry->far.cipher;
    ferry->next_tunnel = ferry->is_on_front ? 1 : 2;
}

void ferry_drain(struct ferry *ferry)
{
    struct pollfd out = { .fd = ferry->far.out, .events = POLLOUT };
    while (channel_flush(&ferry->far.channel) == 0 && channel_unsent(&ferry->far.channel) &&
           poll(&out, 1, DRAIN_MS) > 0)
        continue;
}

void ferry_read_complaints(struct ferry *ferry)
{
    char chunk[MAX_COMPLAINT];
    ssize_t got = 0;
    while (ferry->complaints >= 0 && (got = read(ferry->complaints, chunk, sizeof chunk)) > 0) {
        buffer_add(&ferry->complaint, chunk, (size_t)got);
        if (ferry->complaint.size > MAX_COMPLAINT)
            buffer_consume(&ferry->complaint, ferry->complaint.size - MAX_COMPLAINT);
    }
    if (got == 0 || errno != EAGAIN)
        close_fd(&ferry->complaints);
}

static void depart(struct ferry *ferry, struct crossing *crossing)
{
    int fd = channel_detach(&ferry->execd);
    if (fd < 0 || ferry->tunnels.count >= MAX_CROSSINGS) {
        close_fd(&fd);
        return;
    }
    set_nonblocking(fd);
    crossing->tunnel = ferry->next_tunnel;
    ferry->next_tunnel += 2;
    *ARRAY_PUSH(&ferry->tunnels) = (struct tunnel){ .id = crossing->tunnel, .fd = fd };
    message_encode(&ferry->far.channel.out, MESSAGE_CROSSING, crossing);
}

static void arrive(struct ferry *ferry, const struct crossing *crossing)
{
    int ends[2];
    if (ferry->execd.fd < 0 || ferry->tunnels.count >= MAX_CROSSINGS ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0, ends) < 0) {
        message_encode(&ferry->far.channel.out, MESSAGE_TUNNEL_CLOSE,
                       &(struct stream_number){ crossing->tunnel });
        return;
    }
    *ARRAY_PUSH(&ferry->tunnels) = (struct tunnel){ .id = crossing->tunnel, .fd = ends[0] };
    channel_attach(&ferry->execd, ends[1]);
    channel_send(&ferry->execd, MESSAGE_CROSSING, crossing);
}

/* The streams that are under way go on, while a new ferry brings a new execd. */
static void lose_execd(struct ferry *ferry)
{
    struct drover_error err;
    error_set(&err, DROVER_ERROR_FAILED, "%s", text_or(ferry->farewell, "the execd has ended"));
    message_encode_error(&ferry->far.channel.out, &err);
    channel_close(&ferry->execd);
}

static void hear_execd(struct ferry *ferry)
{
    bool is_gone = channel_flush(&ferry->execd) < 0 || channel_fill(&ferry->execd) < 0;
    struct message message;
    struct drover_error ignored;
    for (; channel_next(&ferry->execd, &message, &ignored) > 0; message_clear(&message)) {
        if (message.type == MESSAGE_CROSSING)
            depart(ferry, message.body);
        if (message.type != MESSAGE_NODE)
            continue;
        ferry->patience = ((const struct remote_node *)message.body)->patience;
        message_encode(&ferry->far.channel.out, MESSAGE_NODE, message.body);
    }
    if (is_gone)
        lose_execd(ferry);
}

static void take_from_far(struct ferry *ferry, const struct message *message)
{
    if (message->type == MESSAGE_CROSSING) {
        arrive(ferry, message->body);
    } else if (message->type == MESSAGE_NODE && !ferry->is_on_front) {
        ferry->patience = ((const struct remote_node *)message->body)->patience;
    } else if (message->type == MESSAGE_FAILED && ferry->execd.fd >= 0) {
        channel_send(&ferry->execd, MESSAGE_FAILED, message->body);
        channel_close(&ferry->execd);
    } else {
        tunnels_hear(&ferry->tunnels, message, &ferry->far.channel.out);
    }
}

/* Returns how many messages there were, or -1. */
static int hear_far(struct ferry *ferry, struct drover_error *err)
{
    bool is_gone = channel_fill(&ferry->far.channel) < 0;
    struct message message;
    int count = 0;
    int status;
    for (; (status = channel_next(&ferry->far.channel, &message, err)) > 0; count++) {
        take_from_far(ferry, &message);
        message_clear(&message);
    }
    if (status < 0)
        return FAIL_IN(err, "the remote command does not pass bytes unchanged");
    return is_gone ? FAIL(err, "the connection was closed") : count;
}

static void wait_for_work(const struct ferry *ferry, int64_t deadline)
{
    struct poll_set set = { 0 };
    short execd_events = channel_unsent(&ferry->execd) ? POLLIN | POLLOUT : POLLIN;
    *ARRAY_PUSH(&set) = (struct pollfd){ .fd = ferry->execd.fd, .events = execd_events };
    *ARRAY_PUSH(&set) = (struct pollfd){ .fd = ferry->far.channel.fd, .events = POLLIN };
    *ARRAY_PUSH(&set) = (struct pollfd){ .fd = ferry->complaints, .events = POLLIN };
    if (channel_unsent(&ferry->far.channel))
        *ARRAY_PUSH(&set) = (struct pollfd){ .fd = ferry->far.out, .events = POLLOUT };
    tunnels_watch(&ferry->tunnels, &set);
    poll(set.items, set.count, (int)MIN(MAX(deadline - clock_monotonic(), 0), FERRY_START_MS));
    ARRAY_CLEAR(&set);
}

int ferry_run(struct ferry *ferry, struct drover_error *err)
{
    int64_t heard = clock_monotonic();
    for (int64_t beaten = heard;;
         wait_for_work(ferry, beaten + ferry->patience / BEATS_PER_PATIENCE)) {
        int64_t old_patience = ferry->patience;
        ferry_read_complaints(ferry);
        if (ferry->execd.fd >= 0)
            hear_execd(ferry);
        int count = hear_far(ferry, err);
        tunnels_pump(&ferry->tunnels, &ferry->far.channel.out);
        if (count < 0)
            return -1;
        int64_t now = clock_monotonic();
        /* The far end has kept the pace of the old patience. */
        if (count || ferry->patience < old_patience)
            heard = now;
        if (now - heard > ferry->patience)
            return FAIL(err, "it was silent for longer than max_unheard");
        if (now - beaten >= ferry->patience / BEATS_PER_PATIENCE) {
            message_encode(&ferry->far.channel.out, MESSAGE_IDLE, NULL);
            beaten = now;
        }
        if (channel_flush(&ferry->far.channel) < 0)
            return FAIL(err, "the connection was closed");
        if (ferry->execd.fd < 0 && ferry->tunnels.count == 0)
            break;
    }
    ferry_drain(ferry);
    return 0;
}

void ferry_clear(struct ferry *ferry)
{
    tunnels_clear(&ferry->tunnels);
    channel_close(&ferry->far.channel);
    channel_close(&ferry->execd);
    close_fd(&ferry->complaints);
    buffer_clear(&ferry->complaint);
    free(ferry->farewell);
}
