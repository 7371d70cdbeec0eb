/*
 * TLS 1.3 with pre-shared keys. The caller names itself, the other end finds the key for that name,
 * and the handshake proves that both have it. There are no certificates.
 */
#ifndef DROVER_NET_TLS_H
#define DROVER_NET_TLS_H

#include <uv.h>

#include "net/pacer.h"
#include "wire/channel.h"

struct handshake;

/* The key for an identity, which is not trusted yet; or an empty one. The caller frees it. */
typedef struct bytes tls_find_key(void *owner, const char *identity);

/* How a handshake ended. It is valid during the call, in which the owner takes the channel. */
struct tls_outcome {
    struct channel channel;    /* closed after a failure */
    struct drover_error error; /* DROVER_ERROR_DENIED if the keys differ */
    const char *identity;      /* of the end that called */
    const struct bytes *key;
};

/* Is called once, from the loop. The handshake is gone afterwards. */
typedef void tls_done(void *owner, struct tls_outcome *outcome);

/* Why a master turns every caller away, which it says in an alert before it knows who calls. */
enum tls_refusal {
    TLS_WELCOME,
    TLS_STANDING_BY,
    TLS_STORE_AWAY
};

/* Each takes over a connected socket. */
struct handshake *tls_greet(uv_loop_t *loop, int fd, const char *identity, const struct bytes *key,
                            tls_done *done, void *owner) NEVER_NULL;
struct handshake *tls_answer(uv_loop_t *loop, int fd, tls_find_key *find_key, tls_done *done,
                             void *owner) NEVER_NULL;
/* Has a handshake that has just been answered end in that refusal. */
void tls_refuse(struct handshake *handshake, enum tls_refusal refusal);
/* Has its steps wait in line. The pacer outlives it. */
void tls_pace(struct handshake *handshake, struct pacer *pacer);
/* Drops the connection, without the call. Accepts NULL. */
void tls_cancel(struct handshake *handshake);

/* A key that proves that whoever had `key` issued `text`. The caller frees it. */
struct bytes tls_derive_key(const struct bytes *key, const char *text);

/* Whether `derived` is that key. The time taken tells nothing about it. */
bool tls_is_derived_key(const struct bytes *key, const char *text, const struct bytes *derived);

#endif
