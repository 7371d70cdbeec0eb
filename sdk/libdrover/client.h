/* Requests to the master. The commands use these directly; the SDK wraps them in public.c. */
#ifndef DROVER_LIBDROVER_CLIENT_H
#define DROVER_LIBDROVER_CLIENT_H

#include <drover/client.h>

#include "wire/channel.h"

struct drover_client {
    char *root;
    struct channel channel;
    int64_t patience; /* milliseconds to wait for a master that is away */
    int cancel_fd;    /* as in a channel */
};

/* Receives a reply, and may take things out of it. Returning false ends the request early. */
typedef bool reply_visit(void *context, void *reply);

/*
 * Sends a request, and collects its replies in `replies`, an ARRAY_OF their type that the caller
 * clears. If the master is away or restarts, the request is sent again.
 */
int client_call(struct drover_client *client, enum message_type type, const void *request,
                enum message_type reply_type, void *replies, struct drover_error *err);
/* The same for a request with exactly one reply. The caller clears it. */
int client_ask(struct drover_client *client, enum message_type type, const void *request,
               enum message_type reply_type, void *reply, struct drover_error *err);
/* The same, but it waits for the reply, and for a master that is away, until it is cancelled. */
int client_await(struct drover_client *client, enum message_type type, const void *request,
                 enum message_type reply_type, void *reply, struct drover_error *err);
/* The same as client_call for a request whose replies, if any, are of no interest. */
int client_tell(struct drover_client *client, enum message_type type, const void *request,
                struct drover_error *err);
/* Visits the replies to a request, keeping none. `restart` is called before it is sent again. */
int client_stream(struct drover_client *client, enum message_type type, const void *request,
                  enum message_type reply_type, reply_visit *visit, void (*restart)(void *context),
                  void *context, struct drover_error *err);
/* Visits events or accounting records. After a restart it goes on where it was. */
int client_read_log(struct drover_client *client, enum message_type type, struct log_query query,
                    reply_visit *visit, void *context, struct drover_error *err);

/* Asks a daemon for its status once, without waiting for it to appear. The caller clears it. */
int client_probe(const char *root, const char *socket_name, struct status *status,
                 struct drover_error *err);

#endif
