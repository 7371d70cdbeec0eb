/*
 * Sockets that are carried, as messages, over one channel: between qrsh and a shepherd, or two
 * ferries. Each has a window of its own, so one whose reader has stopped holds up nothing else.
 */
#ifndef DROVER_WIRE_TUNNELS_H
#define DROVER_WIRE_TUNNELS_H

#include "wire/channel.h"

enum {
    MAX_TUNNELS = 128
};

struct tunnel {
    int64_t id;
    int fd;                 /* non-blocking. While it is -1, what arrives is only kept */
    struct buffer pending;  /* from the peer, and not yet taken by the socket */
    int64_t unacknowledged; /* sent to the peer, which has given no credit for it yet */
    bool is_answered;       /* the peer has sent something */
    bool is_closing;        /* the peer has closed it; it goes once nothing is pending */
};

/* Oldest first. A zeroed one is empty. Messages for the peer are appended to `out`. */
struct tunnels {
    ARRAY_MEMBERS(struct tunnel);
};

/* Carries `fd`, which the tunnel then owns, and tells the peer. `id` must be new. */
void tunnels_open(struct tunnels *tunnels, int64_t id, int fd, struct buffer *out);
/* Adds one that the peer has opened, as yet without a socket. Past MAX_TUNNELS, closes it. */
void tunnels_admit(struct tunnels *tunnels, int64_t id, struct buffer *out);
/* Drops one, and tells the peer. Those after it move up. */
void tunnels_close(struct tunnels *tunnels, struct tunnel *tunnel, struct buffer *out);
/* Drops all, in silence. */
void tunnels_clear(struct tunnels *tunnels);

/* Takes TUNNEL_DATA, TUNNEL_CREDIT and TUNNEL_CLOSE, and ignores any other message. */
void tunnels_hear(struct tunnels *tunnels, const struct message *message, struct buffer *out);
/* Adds what the sockets wait for. */
void tunnels_watch(const struct tunnels *tunnels, struct poll_set *set);
/* Moves what it can without waiting. */
void tunnels_pump(struct tunnels *tunnels, struct buffer *out);

#endif
