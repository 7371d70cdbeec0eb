/* Channels and listeners on a daemon's loop. Handlers are only ever called from the loop. */
#ifndef DROVER_WIRE_LINK_H
#define DROVER_WIRE_LINK_H

#include <uv.h>

#include "wire/allowance.h"

struct link;
struct listener;

struct link_handlers {
    /* The handler may take things out of the body; the link clears what is left. */
    void (*message)(void *owner, struct message *message);
    /* The peer is gone or spoke nonsense. The handler closes the link. */
    void (*lost)(void *owner);
    /* Optional: output that had to wait has all been written. */
    void (*drained)(void *owner);
};

/* The link owns `fd`. */
struct link *link_open(uv_loop_t *loop, int fd, const struct link_handlers *handlers,
                       void *owner) NEVER_NULL;
/* The same for a channel, which it takes over. */
struct link *link_adopt(uv_loop_t *loop, struct channel channel,
                        const struct link_handlers *handlers, void *owner) NEVER_NULL;
/* No handler is called afterwards. Accepts NULL. */
void link_close(struct link *link);
/* Closes the link, but gives its socket to the caller. */
int link_release(struct link *link);
/* Gives the link to another owner, from the next message on. */
void link_hand_over(struct link *link, const struct link_handlers *handlers, void *owner);

/* Each queues and writes what it can. A failure comes later, as `lost`. */
void link_send(struct link *link, enum message_type type, const void *body);
void link_send_error(struct link *link, const struct drover_error *err);
void link_send_frames(struct link *link, const struct buffer *frames);
/* As channel_attach. */
void link_attach(struct link *link, int fd);
/* Keeps the descriptors that arrive from now on, for link_detach. */
void link_take_descriptors(struct link *link);
/* As channel_detach. */
int link_detach(struct link *link);
size_t link_unsent(const struct link *link);
int link_fd(const struct link *link);

/*
 * The link's ration, for its owner to open. The link then charges its buffers and its reading to
 * that, is lost if its user holds too much memory, and closes the ration with itself.
 */
struct ration *link_ration(struct link *link) NEVER_NULL;
/* Charges, until the next call, this much memory that the owner holds for the peer. */
void link_charge(struct link *link, size_t bytes);

/* While a link is paused no message is handled, but a peer that goes away is still noticed. */
void link_pause(struct link *link);
void link_resume(struct link *link);

/* Calls `accepted`, which then owns the socket, for each connection to `path`. NULL on failure. */
struct listener *listener_open(uv_loop_t *loop, const char *path,
                               void (*accepted)(void *owner, int fd), void *owner,
                               struct drover_error *err);
/* The same for a socket that listens already, which it takes over. */
struct listener *listener_adopt(uv_loop_t *loop, int fd, void (*accepted)(void *owner, int fd),
                                void *owner) NEVER_NULL;
/* Accepts NULL. */
void listener_close(struct listener *listener);

#endif
