#include "web/listener.h"

#include <inttypes.h>
#include <netdb.h>

#include "base/files.h"
#include "web/gate.h"

static int find_port(int fd, struct address *address)
{
    union {
        struct sockaddr any;
        struct sockaddr_in ipv4;
        struct sockaddr_in6 ipv6;
    } bound = { .ipv6 = { 0 } };
    socklen_t size = sizeof bound;
    if (getsockname(fd, &bound.any, &size) < 0)
        return -1;
    address->port =
        ntohs(bound.any.sa_family == AF_INET ? bound.ipv4.sin_port : bound.ipv6.sin6_port);
    return 0;
}

static int listen_at(const struct addrinfo *place, struct address *address,
                     struct drover_error *err)
{
    const int yes = 1;
    int fd = socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd >= 0 && setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) == 0 &&
        bind(fd, place->ai_addr, place->ai_addrlen) == 0 && listen(fd, SOMAXCONN) == 0 &&
        find_port(fd, address) == 0)
        return fd;
    close_fd(&fd);
    return FAIL(err, "cannot listen on port %" PRId64 " of %s: %m; choose another with --listen",
                address->port, address->host);
}

int listener_open(struct address *address, bool is_guarded, struct drover_error *err)
{
    const struct addrinfo hints = { .ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV };
    struct addrinfo *places;
    int cause =
        getaddrinfo(address->host, label_format("%" PRId64, address->port).text, &hints, &places);
    if (cause)
        return FAIL(err, "cannot look up %s: %s", address->host, gai_strerror(cause));
    int fd = is_guarded || is_loopback(places->ai_addr)
                 ? listen_at(places, address, err)
                 : INVALID(err, "other hosts can reach %s, so give --token-file or --proxy",
                           address->host);
    freeaddrinfo(places);
    return fd;
}
