/*
 * Messages over a non-blocking socket, with a buffer each way. A message can bring descriptors.
 * The daemons drive channels from libuv (see link.h); everything else uses poll.
 */
#ifndef DROVER_WIRE_CHANNEL_H
#define DROVER_WIRE_CHANNEL_H

#include <poll.h>
#include <sys/types.h>

#include "wire/message.h"

struct descriptors {
    ARRAY_MEMBERS(int);
};

struct poll_set {
    ARRAY_MEMBERS(struct pollfd);
};

/* What seals a channel's bytes (net/tls.h). The first two fail as write and read do. */
struct cipher {
    ssize_t (*send)(struct cipher *cipher, const void *data, size_t size);
    ssize_t (*receive)(struct cipher *cipher, void *data, size_t size);
    void (*destroy)(struct cipher *cipher);
};

struct channel {
    int fd;                 /* -1 when closed */
    struct cipher *cipher;  /* NULL on a local socket */
    bool takes_descriptors; /* otherwise any that arrive are dropped */
    int cancel_fd;          /* if it becomes readable, waiting stops; usually -1 */
    struct buffer in;
    size_t in_offset;
    struct buffer out; /* append frames here, then flush */
    size_t out_offset;
    struct descriptors received;
    struct descriptors to_send;
};

enum {
    WAIT_FOREVER = -1
};

/* Where a helper program finds its channel to the daemon that started it. */
enum {
    HELPER_CHANNEL_FD = 3
};

/* The channel owns `fd`. */
struct channel channel_open(int fd);
/* Drops whatever is unsent. A closed channel may be closed again. */
void channel_close(struct channel *channel);

/* Queues a descriptor, which the channel then owns, to go with the next message queued. */
void channel_attach(struct channel *channel, int fd);
/* The oldest descriptor received, which the caller then owns; or -1. */
int channel_detach(struct channel *channel);

size_t channel_unsent(const struct channel *channel);
/* Writes what the socket takes now. Returns -1 if the peer is gone. */
int channel_flush(struct channel *channel);
/* Queues a message and flushes. */
int channel_send(struct channel *channel, enum message_type type, const void *body);
/* Reads what has arrived. Returns -1 if the peer is gone, though messages may remain. */
int channel_fill(struct channel *channel);
/* The next message that has been read, as message_decode gives it. */
int channel_next(struct channel *channel, struct message *message, struct drover_error *err);

/*
 * Flushes and reads until a message has arrived. A peer that is gone, or silent for `timeout`
 * milliseconds, gives DROVER_ERROR_UNREACHABLE; `cancel_fd` gives DROVER_ERROR_CANCELLED.
 */
int channel_receive(struct channel *channel, int timeout, struct message *message,
                    struct drover_error *err);
/* Waits until all is written. Returns -1 if the peer is gone, or takes nothing for `timeout`. */
int channel_drain(struct channel *channel, int timeout);

#endif
