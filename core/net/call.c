#include "net/call.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "base/clock.h"
#include "base/files.h"
#include "net/vigil.h"

enum {
    CONNECT_MS = 5000
};

struct call {
    uv_loop_t *loop;
    char *identity;
    struct bytes key;
    tls_done *done; /* NULL once cancelled */
    void *owner;

    uv_getaddrinfo_t lookup;
    bool is_looking_up;
    struct addrinfo *places;
    const struct addrinfo *next_place;
    int fd;
    int failure; /* the errno of the last place */
    struct vigil *vigil;
    struct handshake *handshake;
};

void call_cancel(struct call *call)
{
    if (!call)
        return;
    call->done = NULL;
    if (call->is_looking_up) {
        uv_cancel((uv_req_t *)&call->lookup);
        return;
    }
    vigil_cancel(call->vigil);
    tls_cancel(call->handshake);
    close_fd(&call->fd);
    uv_freeaddrinfo(call->places);
    bytes_clear(&call->key);
    free(call->identity);
    free(call);
}

static void finish(void *owner, struct tls_outcome *outcome)
{
    struct call *call = owner;
    call->handshake = NULL;
    if (call->done)
        call->done(call->owner, outcome);
    call_cancel(call);
}

static void fail(struct call *call, const char *reason)
{
    struct tls_outcome outcome = { .channel = channel_open(-1) };
    error_set(&outcome.error, DROVER_ERROR_UNREACHABLE, "%s", reason);
    finish(call, &outcome);
}

static void try_next_place(struct call *call);

static void on_connected(void *owner, bool timed_out)
{
    struct call *call = owner;
    call->vigil = NULL;
    socklen_t size = sizeof call->failure;
    call->failure = ETIMEDOUT;
    if (!timed_out)
        getsockopt(call->fd, SOL_SOCKET, SO_ERROR, &call->failure, &size);
    if (call->failure) {
        close_fd(&call->fd);
        try_next_place(call);
        return;
    }
    call->handshake = tls_greet(call->loop, call->fd, call->identity, &call->key, finish, call);
    call->fd = -1;
}

static void try_next_place(struct call *call)
{
    for (const struct addrinfo *place; (place = call->next_place);) {
        call->next_place = place->ai_next;
        call->fd = socket(place->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
        if (call->fd >= 0 &&
            (connect(call->fd, place->ai_addr, place->ai_addrlen) == 0 || errno == EINPROGRESS)) {
            call->vigil = vigil_keep(call->loop, call->fd, UV_WRITABLE,
                                     clock_monotonic() + CONNECT_MS, on_connected, call);
            return;
        }
        call->failure = errno;
        close_fd(&call->fd);
    }
    fail(call, strerror(call->failure));
}

static void on_looked_up(uv_getaddrinfo_t *lookup, int status, struct addrinfo *places)
{
    struct call *call = CONTAINER_OF(lookup, struct call, lookup);
    call->is_looking_up = false;
    call->places = places;
    call->next_place = places;
    if (!call->done)
        call_cancel(call);
    else if (status < 0)
        fail(call, uv_strerror(status));
    else
        try_next_place(call);
}

struct call *call_place(uv_loop_t *loop, const struct address *address, const char *identity,
                        const struct bytes *key, tls_done *done, void *owner)
{
    struct call *call = xalloc(sizeof *call);
    *call = (struct call){ .loop = loop,
                           .identity = xstrdup(identity),
                           .key = bytes_copy(key->data, key->size),
                           .done = done,
                           .owner = owner,
                           .is_looking_up = true,
                           .fd = -1 };
    struct addrinfo hints = { .ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV };
    if (uv_getaddrinfo(loop, &call->lookup, on_looked_up, address->host,
                       label_format("%" PRId64, address->port).text, &hints) < 0)
        abort(); /* out of memory: address_parse lets no name pass that libuv refuses */
    return call;
}
