/*
 * Competing for the lease of a store that masters share. A thread of its own talks to the store.
 * No clocks are compared: a lease has run out for whoever has seen it unchanged for long enough.
 * It decides only who tries to lead. That no two write is the work of the store's fence.
 */
#ifndef DROVER_MASTER_ELECTION_H
#define DROVER_MASTER_ELECTION_H

#include <uv.h>

#include "master/store.h"

/* The holder of a store that its cluster has left. No host has such a name. */
#define HOLDER_MOVED "(moved)"

enum {
    LEASE_MS = 5000
};

struct election;

/* Where this master stands, as of the store's last answer. */
struct election_standing {
    int64_t epoch;       /* of its lease; 0 if it has none */
    int64_t valid_until; /* on the monotonic clock; no other master leads before then */
    struct drover_store_lease seen;
    struct drover_error fault; /* why the store cannot be used; the code is 0 if it can */
};

/* Begins to compete as `host`. `news` is sent after each round. `store` lends its plugin. */
struct election *election_start(const struct store *store, const char *host,
                                uv_async_t *news) NEVER_NULL;
/* Gives up any lease, and ends. Accepts NULL. */
void election_stop(struct election *election);

/* It also shows that the loop is alive, without which the lease is not renewed. */
struct election_standing election_look(struct election *election);
/* While this is on, the lease is renewed although the loop is busy. */
void election_excuse(struct election *election, bool is_excused);
/* Has the lease taken afresh, under the next epoch, in place of renewing it under this one. */
void election_spend(struct election *election, int64_t epoch);
/* Hands the lease to `heir`, or to anyone if that is NULL, and then stands back for a while. */
void election_resign(struct election *election, const char *heir);

/* Marks an open store as HOLDER_MOVED, so that no master can lead in it; or fails if one does. */
int election_seize(struct store *store, const char *host, struct drover_error *err);
/* Undoes that. */
int election_release(struct store *store, struct drover_error *err);

#endif
