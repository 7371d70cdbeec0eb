#include "cli/qrsh/x11.h"

#include "base/random.h"
#include "cli/qrsh/x11_server.h"
#include "wire/tunnels.h"
#include "wire/x11_greeting.h"

struct x11 {
    struct x11_server server;
    struct bytes made_up;
    struct tunnels tunnels;
};

struct x11 *x11_create(const char *display, struct drover_error *err)
{
    struct x11_server server;
    if (x11_server_find(display, &server, err) < 0)
        return NULL;
    const int64_t cookie[] = { random_id(), random_id() };
    struct x11 *x11 = xalloc(sizeof *x11);
    *x11 = (struct x11){ .server = server, .made_up = bytes_copy(cookie, sizeof cookie) };
    return x11;
}

void x11_destroy(struct x11 *x11)
{
    if (!x11)
        return;
    x11_server_clear(&x11->server);
    bytes_clear(&x11->made_up);
    tunnels_clear(&x11->tunnels);
    free(x11);
}

struct x11_offer x11_offer(const struct x11 *x11)
{
    if (!x11)
        return (struct x11_offer){ 0 };
    return (struct x11_offer){ .cookie = x11->made_up, .screen = x11->server.screen };
}

void x11_hear(struct x11 *x11, const struct message *message, struct buffer *out)
{
    if (!x11)
        return;
    if (message->type == MESSAGE_TUNNEL_OPEN)
        tunnels_admit(&x11->tunnels, ((const struct stream_number *)message->body)->number, out);
    else
        tunnels_hear(&x11->tunnels, message, out);
    x11_pump(x11, out); /* one that is closed must make room before the next is opened */
}

void x11_watch(const struct x11 *x11, struct poll_set *set)
{
    if (x11)
        tunnels_watch(&x11->tunnels, set);
}

/* The server hears nothing of a program until that has shown the cookie. False if it never will. */
static bool try_connecting(const struct x11 *x11, struct tunnel *tunnel)
{
    enum greeting_verdict verdict =
        x11_greeting_exchange(&tunnel->pending, &x11->made_up, &x11->server.cookie);
    if (verdict == GREETING_ACCEPTED)
        tunnel->fd = x11_server_connect(&x11->server);
    return verdict == GREETING_INCOMPLETE || tunnel->fd >= 0;
}

void x11_pump(struct x11 *x11, struct buffer *out)
{
    if (!x11)
        return;
    for (size_t i = x11->tunnels.count; i-- > 0;) {
        struct tunnel *tunnel = &x11->tunnels.items[i];
        if (tunnel->fd < 0 && !try_connecting(x11, tunnel))
            tunnels_close(&x11->tunnels, tunnel, out);
    }
    tunnels_pump(&x11->tunnels, out);
}
