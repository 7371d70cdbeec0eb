#include "net/tls.h"

#include <errno.h>
#include <limits.h>
#include <openssl/err.h>
#include <openssl/hmac.h>
#include <openssl/ssl.h>
#include <string.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/log.h"
#include "net/tcp.h"
#include "net/vigil.h"

/* With an external key the suite has to have the key's hash. */
#define SUITE_NAME "TLS_AES_128_GCM_SHA256"
static const unsigned char suite_number[] = { 0x13, 0x01 };

enum {
    HANDSHAKE_MS = 10000,
    RECORD_SIZE = SSL3_RT_MAX_PLAIN_LENGTH,
    READ_AHEAD_ROOM = 4 * RECORD_SIZE,
};

struct handshake {
    uv_loop_t *loop;
    int fd;
    SSL *ssl;
    struct vigil *vigil;
    struct pacer *pacer; /* or NULL */
    struct paced_step step;
    int64_t deadline;
    char *identity;
    struct bytes key;
    tls_find_key *find_key; /* NULL on the end that called */
    enum tls_refusal refusal;
    tls_done *done;
    void *owner;
};

/* Alerts that nothing else in these handshakes can cause. */
static const struct {
    int alert;
    const char *meaning;
} refusals[] = {
    [TLS_STANDING_BY] = { SSL_AD_UNRECOGNIZED_NAME, "it stands by" },
    [TLS_STORE_AWAY] = { SSL_AD_NO_APPLICATION_PROTOCOL, "it cannot use its database" },
};

struct tls_cipher {
    struct cipher cipher;
    SSL *ssl;
};

/* Turns a failure of SSL_read or SSL_write into one of read or write. */
static ssize_t fail_as_socket(const SSL *ssl, int result)
{
    int cause = SSL_get_error(ssl, result);
    ERR_clear_error();
    errno = cause == SSL_ERROR_WANT_READ || cause == SSL_ERROR_WANT_WRITE ? EAGAIN : EPIPE;
    return -1;
}

static ssize_t send_sealed(struct cipher *cipher, const void *data, size_t size)
{
    SSL *ssl = CONTAINER_OF(cipher, struct tls_cipher, cipher)->ssl;
    int sent = SSL_write(ssl, data, (int)MIN(size, (size_t)INT_MAX));
    return sent > 0 ? sent : fail_as_socket(ssl, sent);
}

/*
 * The first record is read together with whatever has come behind it, in one system call. That is
 * then used up without reading ahead again, so OpenSSL holds nothing back that poll would not show.
 * It comes to three records at most, for which a channel has room.
 */
static ssize_t receive_sealed(struct cipher *cipher, void *data, size_t size)
{
    SSL *ssl = CONTAINER_OF(cipher, struct tls_cipher, cipher)->ssl;
    size_t total = 0;
    do {
        SSL_set_read_ahead(ssl, total == 0 && size >= READ_AHEAD_ROOM);
        int got = SSL_read(ssl, (char *)data + total, RECORD_SIZE);
        if (got <= 0) {
            fail_as_socket(ssl, got);
            return total ? (ssize_t)total : -1;
        }
        total += (size_t)got;
    } while (SSL_has_pending(ssl) && size - total >= RECORD_SIZE);
    return (ssize_t)total;
}

static void destroy_cipher(struct cipher *cipher)
{
    struct tls_cipher *own = CONTAINER_OF(cipher, struct tls_cipher, cipher);
    SSL_free(own->ssl);
    free(own);
}

static SSL_SESSION *session_with(SSL *ssl, const struct bytes *key)
{
    SSL_SESSION *session = SSL_SESSION_new();
    if (session && SSL_SESSION_set1_master_key(session, (unsigned char *)key->data, key->size) &&
        SSL_SESSION_set_cipher(session, SSL_CIPHER_find(ssl, suite_number)) &&
        SSL_SESSION_set_protocol_version(session, TLS1_3_VERSION))
        return session;
    SSL_SESSION_free(session);
    return NULL;
}

static int offer_key(SSL *ssl, const EVP_MD *hash, const unsigned char **identity, size_t *size,
                     SSL_SESSION **session)
{
    (void)hash;
    const struct handshake *handshake = SSL_get_app_data(ssl);
    *identity = (const unsigned char *)handshake->identity;
    *size = strlen(handshake->identity);
    *session = session_with(ssl, &handshake->key);
    return *session != NULL;
}

/* Failing on the first unknown name ends the handshake before any key exchange is computed. */
static int look_up_key(SSL *ssl, const unsigned char *identity, size_t size, SSL_SESSION **session)
{
    struct handshake *handshake = SSL_get_app_data(ssl);
    free(handshake->identity);
    bytes_clear(&handshake->key);
    handshake->identity = xmemdup(identity, size);
    handshake->key = handshake->find_key(handshake->owner, handshake->identity);
    *session = handshake->key.size == KEY_SIZE ? session_with(ssl, &handshake->key) : NULL;
    return *session != NULL;
}

static int check_refusal(SSL *ssl, int *alert, void *unused)
{
    (void)unused;
    const struct handshake *handshake = SSL_get_app_data(ssl);
    *alert = refusals[handshake->refusal].alert;
    return handshake->refusal ? SSL_CLIENT_HELLO_ERROR : SSL_CLIENT_HELLO_SUCCESS;
}

void tls_refuse(struct handshake *handshake, enum tls_refusal refusal)
{
    handshake->refusal = refusal;
}

/* It trusts no certificate and has none, so a handshake can succeed only by the key. */
static SSL_CTX *context(void)
{
    static SSL_CTX *shared;
    if (shared)
        return shared;
    shared = SSL_CTX_new(TLS_method());
    if (!shared || !SSL_CTX_set_min_proto_version(shared, TLS1_3_VERSION) ||
        !SSL_CTX_set_ciphersuites(shared, SUITE_NAME) ||
        !SSL_CTX_set1_groups_list(shared, "X25519")) {
        log_error("OpenSSL offers no TLS 1.3 with " SUITE_NAME " and X25519; check its policy");
        abort();
    }
    SSL_CTX_set_num_tickets(shared, 0);
    SSL_CTX_set_session_cache_mode(shared, SSL_SESS_CACHE_OFF);
    SSL_CTX_set_mode(shared, SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER |
                                 SSL_MODE_RELEASE_BUFFERS);
    SSL_CTX_set_client_hello_cb(shared, check_refusal, NULL);
    SSL_CTX_set_psk_use_session_callback(shared, offer_key);
    SSL_CTX_set_psk_find_session_callback(shared, look_up_key);
    return shared;
}

void tls_cancel(struct handshake *handshake)
{
    if (!handshake)
        return;
    vigil_cancel(handshake->vigil);
    pacer_remove(&handshake->step);
    SSL_free(handshake->ssl);
    close_fd(&handshake->fd);
    bytes_clear(&handshake->key);
    free(handshake->identity);
    free(handshake);
}

static struct channel take_channel(struct handshake *handshake)
{
    struct tls_cipher *own = xalloc(sizeof *own);
    *own = (struct tls_cipher){ { send_sealed, receive_sealed, destroy_cipher }, handshake->ssl };
    SSL_set_app_data(own->ssl, NULL);
    struct channel channel = channel_open(handshake->fd);
    channel.cipher = &own->cipher;
    handshake->ssl = NULL;
    handshake->fd = -1;
    return channel;
}

static void explain_failure(bool timed_out, struct drover_error *err)
{
    unsigned long cause = ERR_peek_error();
    bool is_alert =
        ERR_GET_LIB(cause) == ERR_LIB_SSL && ERR_GET_REASON(cause) > SSL_AD_REASON_OFFSET;
    const char *reason = text_or(ERR_reason_error_string(cause), "the connection was lost");
    for (size_t i = TLS_STANDING_BY; is_alert && i < LENGTH_OF(refusals); i++) {
        if (ERR_GET_REASON(cause) == SSL_AD_REASON_OFFSET + refusals[i].alert) {
            reason = refusals[i].meaning;
            is_alert = false;
        }
    }
    error_set(err, is_alert ? DROVER_ERROR_DENIED : DROVER_ERROR_UNREACHABLE, "%s",
              timed_out ? "no answer came in time" : reason);
}

static void on_ready(void *owner, bool timed_out);

static void advance(struct handshake *handshake, bool timed_out)
{
    int result = timed_out ? 0 : SSL_do_handshake(handshake->ssl);
    int cause = timed_out ? SSL_ERROR_SSL : SSL_get_error(handshake->ssl, result);
    if (cause == SSL_ERROR_WANT_READ || cause == SSL_ERROR_WANT_WRITE) {
        int events = cause == SSL_ERROR_WANT_READ ? UV_READABLE : UV_WRITABLE;
        handshake->vigil = vigil_keep(handshake->loop, handshake->fd, events, handshake->deadline,
                                      on_ready, handshake);
        return;
    }
    struct tls_outcome outcome = { .channel = channel_open(-1),
                                   .identity = handshake->identity,
                                   .key = &handshake->key };
    if (cause == SSL_ERROR_NONE && SSL_session_reused(handshake->ssl))
        outcome.channel = take_channel(handshake);
    else
        explain_failure(timed_out, &outcome.error);
    ERR_clear_error();
    handshake->done(handshake->owner, &outcome);
    tls_cancel(handshake);
}

static void take_step(struct paced_step *step)
{
    advance(CONTAINER_OF(step, struct handshake, step), false);
}

/* One that has named a known key is nearly done, and goes ahead of those that have not begun. */
static void on_ready(void *owner, bool timed_out)
{
    struct handshake *handshake = owner;
    handshake->vigil = NULL;
    if (handshake->pacer && !timed_out)
        pacer_add(handshake->pacer, &handshake->step, handshake->key.size > 0);
    else
        advance(handshake, timed_out);
}

void tls_pace(struct handshake *handshake, struct pacer *pacer)
{
    handshake->pacer = pacer;
    handshake->step.take = take_step;
}

static struct handshake *begin(uv_loop_t *loop, int fd, int first_event, tls_done *done,
                               void *owner)
{
    struct handshake *handshake = xalloc(sizeof *handshake);
    *handshake = (struct handshake){ .loop = loop,
                                     .fd = fd,
                                     .ssl = SSL_new(context()),
                                     .deadline = clock_monotonic() + HANDSHAKE_MS,
                                     .done = done,
                                     .owner = owner };
    if (!handshake->ssl || !SSL_set_fd(handshake->ssl, fd))
        abort(); /* out of memory */
    SSL_set_app_data(handshake->ssl, handshake);
    tcp_tune(fd);
    handshake->vigil = vigil_keep(loop, fd, first_event, handshake->deadline, on_ready, handshake);
    return handshake;
}

struct handshake *tls_greet(uv_loop_t *loop, int fd, const char *identity, const struct bytes *key,
                            tls_done *done, void *owner)
{
    struct handshake *handshake = begin(loop, fd, UV_WRITABLE, done, owner);
    handshake->identity = xstrdup(identity);
    handshake->key = bytes_copy(key->data, key->size);
    SSL_set_verify(handshake->ssl, SSL_VERIFY_PEER, NULL);
    SSL_set_connect_state(handshake->ssl);
    return handshake;
}

struct handshake *tls_answer(uv_loop_t *loop, int fd, tls_find_key *find_key, tls_done *done,
                             void *owner)
{
    struct handshake *handshake = begin(loop, fd, UV_READABLE, done, owner);
    handshake->find_key = find_key;
    SSL_set_accept_state(handshake->ssl);
    return handshake;
}

struct bytes tls_derive_key(const struct bytes *key, const char *text)
{
    unsigned char derived[EVP_MAX_MD_SIZE];
    unsigned size = 0;
    HMAC(EVP_sha256(), key->data, (int)key->size, (const unsigned char *)text, strlen(text),
         derived, &size);
    return bytes_copy(derived, size);
}

bool tls_is_derived_key(const struct bytes *key, const char *text, const struct bytes *derived)
{
    struct bytes right = tls_derive_key(key, text);
    bool is_same =
        right.size == derived->size && CRYPTO_memcmp(right.data, derived->data, right.size) == 0;
    bytes_clear(&right);
    return is_same;
}
