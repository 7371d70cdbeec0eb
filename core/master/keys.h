/* The keys of the hosts that have joined, and the invitations of those that are to. */
#ifndef DROVER_MASTER_KEYS_H
#define DROVER_MASTER_KEYS_H

#include "master/state.h"

struct host_key {
    int64_t id;       /* the number of the event that first invited the host */
    char *host;       /* in lower case */
    struct bytes key; /* empty until it joins */
    int64_t join_time;
    struct bytes invitation; /* its secret; empty once it is used */
    int64_t expiry;
    int64_t roles; /* enum host_role: those that the invitation gives */
    bool invites_master;
    struct texts master_addresses; /* where its master listens; empty if it runs none */
};

extern const struct schema host_key_schema;

/* By a name in any letter case. NULL if there is none. */
const struct host_key *keys_find(const struct state *state, const char *host);
/* The secret behind a TLS identity, or NULL. An invitation that has expired has none. */
const struct bytes *keys_secret(const struct state *state, const char *identity);

/* For apply.c: each changes memory and the store. */
void keys_put(struct state *state, const struct host_key *key);
void keys_remove(struct state *state, const char *host);

store_visit keys_restore;
void keys_clear(struct state *state);

#endif
