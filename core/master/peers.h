/*
 * The links between an authority for licences and the clusters that have joined it. Each is a
 * session at both ends, so nothing crosses before it is durable. A process has one set of them.
 */
#ifndef DROVER_MASTER_PEERS_H
#define DROVER_MASTER_PEERS_H

#include "master/session.h"
#include "net/call.h"

/* A peer as the store keeps it. */
struct peer_record {
    int64_t id;              /* 0 for the authority */
    char *name;              /* in lower case; of the authority, what it calls this cluster */
    struct bytes key;        /* made by the cluster that joins */
    struct bytes invitation; /* the token's secret; empty once it is used */
    int64_t expiry;
    struct texts addresses; /* of the authority */
};

struct peer {
    struct peer_record record;
    struct session *session; /* NULL while it is not linked */
    int64_t heard;           /* on the monotonic clock, as are the next two */
    int64_t greeted;
    int64_t next_call;
    struct call *call;
    size_t attempts; /* since it was last linked */
    bool tries_key;  /* and not the token, while it has both */
    bool is_refused; /* with one of those, and the other is to come */
    char *fault;     /* why it is not linked, or NULL */
};

struct peer_list {
    ARRAY_MEMBERS(struct peer *);
};

/* Reads them from the store, and begins to call the authority. */
int peers_open(struct master *master, struct drover_error *err);
void peers_close(void);
bool peers_exist(void);

/* For peer_enrolment.c. */
const struct peer_list *peers_all(void) NEVER_NULL;
/* By its name in any letter case, or DROVER_AUTHORITY. NULL if there is none. */
struct peer *peers_find(const char *name);
/* Adds one whose record is empty but for its id and name. */
struct peer *peers_add(bool as_authority, const char *name) NEVER_NULL;
void peers_save(const struct peer *peer);
/* Ends its link, and deletes it. */
void peers_remove(struct peer *peer);

/* Whether a TLS identity is a cluster's, and the secret behind it or NULL. */
bool peers_own_identity(const char *identity);
const struct bytes *peers_secret(const char *identity);
/* Takes over a channel whose other end has proved that it has that secret. */
void peers_admit(struct channel channel, const char *identity);

/* For the session of a peer: a message has come, or it is being closed. */
void peers_receive(struct session *session, const struct message *message);
void peers_leave(struct session *session);

/* The service behind `send` in drover/broker.h. */
void peers_send(const char *name, const char *text);

/* Keeps the links alive. Returns the milliseconds until it is due again, or INT64_MAX. */
int64_t peers_work(void);

#endif
