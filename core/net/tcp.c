#include "net/tcp.h"

#include <ifaddrs.h>
#include <inttypes.h>
#include <net/if.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>

#include "base/clock.h"
#include "base/files.h"

enum {
    KEEPALIVE_IDLE_SECONDS = 30,
    KEEPALIVE_INTERVAL_SECONDS = 10,
    KEEPALIVE_PROBES = 3,
    UNHEARD_SECONDS = KEEPALIVE_IDLE_SECONDS + KEEPALIVE_PROBES * KEEPALIVE_INTERVAL_SECONDS,
    MAX_ADDRESSES_LISTED = 4,
};

static void set_option(int fd, int level, int name, int value)
{
    setsockopt(fd, level, name, &value, sizeof value);
}

static int listen_on(const struct addrinfo *place)
{
    int fd = socket(place->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return -1;
    set_option(fd, SOL_SOCKET, SO_REUSEADDR, 1);
    if (bind(fd, place->ai_addr, place->ai_addrlen) < 0 || listen(fd, SOMAXCONN) < 0)
        close_fd(&fd);
    return fd;
}

int tcp_listen(const struct address *address, struct drover_error *err)
{
    struct addrinfo hints = { .ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV };
    struct addrinfo *places;
    struct label port = label_format("%" PRId64, address->port);
    int status = getaddrinfo(address->host, port.text, &hints, &places);
    if (status != 0)
        return FAIL(err, "cannot listen on %s: %s", address->host, gai_strerror(status));
    int fd = -1;
    for (const struct addrinfo *place = places; place && fd < 0; place = place->ai_next)
        fd = listen_on(place);
    if (fd < 0)
        error_set(err, DROVER_ERROR_FAILED, "cannot listen on port %s of %s: %m", port.text,
                  address->host);
    freeaddrinfo(places);
    return fd;
}

void tcp_tune(int fd)
{
    set_option(fd, IPPROTO_TCP, TCP_NODELAY, 1);
    set_option(fd, SOL_SOCKET, SO_KEEPALIVE, 1);
    set_option(fd, IPPROTO_TCP, TCP_KEEPIDLE, KEEPALIVE_IDLE_SECONDS);
    set_option(fd, IPPROTO_TCP, TCP_KEEPINTVL, KEEPALIVE_INTERVAL_SECONDS);
    set_option(fd, IPPROTO_TCP, TCP_KEEPCNT, KEEPALIVE_PROBES);
}

/*
 * TCP_USER_TIMEOUT would also end a stream whose reader pauses. Probes of a full window grow
 * minutes apart, so the one that is on its way proves nothing.
 */
bool tcp_is_unheard(int fd)
{
    struct tcp_info info = { 0 };
    socklen_t size = sizeof info;
    if (getsockopt(fd, IPPROTO_TCP, TCP_INFO, &info, &size) < 0)
        return false;
    return (info.tcpi_retransmits > 0 || info.tcpi_probes > 1) &&
           info.tcpi_last_ack_recv > UNHEARD_SECONDS * MS_PER_SECOND;
}

static struct address describe(const struct sockaddr *raw, socklen_t size)
{
    struct address address = { .host = "unknown" };
    char port[NI_MAXSERV] = "0";
    getnameinfo(raw, size, address.host, sizeof address.host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    struct drover_error impossible;
    parse_integer(port, 0, PORT_MAX, &address.port, &impossible);
    return address;
}

struct address tcp_own_address(int fd)
{
    struct sockaddr_storage raw = { 0 };
    socklen_t size = sizeof raw;
    getsockname(fd, (struct sockaddr *)&raw, &size);
    return describe((struct sockaddr *)&raw, size);
}

struct address tcp_peer_address(int fd)
{
    struct sockaddr_storage raw = { 0 };
    socklen_t size = sizeof raw;
    getpeername(fd, (struct sockaddr *)&raw, &size);
    return describe((struct sockaddr *)&raw, size);
}

static bool is_public_ipv4(const struct ifaddrs *interface)
{
    return interface->ifa_addr && interface->ifa_addr->sa_family == AF_INET &&
           (interface->ifa_flags & (IFF_UP | IFF_LOOPBACK)) == IFF_UP;
}

/* The name comes first, since it outlasts a change of number. */
void tcp_list_addresses(const struct address *address, const char *host_name, struct texts *list)
{
    struct address named = *address;
    if (address_is_wildcard(address))
        snprintf(named.host, sizeof named.host, "%s", host_name);
    texts_adopt(list, address_format(&named));
    struct ifaddrs *interfaces;
    if (!address_is_wildcard(address) || getifaddrs(&interfaces) < 0)
        return;
    for (const struct ifaddrs *each = interfaces; each; each = each->ifa_next) {
        if (!is_public_ipv4(each) || list->count >= MAX_ADDRESSES_LISTED)
            continue;
        struct address own = describe(each->ifa_addr, sizeof(struct sockaddr_in));
        own.port = address->port;
        texts_adopt(list, address_format(&own));
    }
    freeifaddrs(interfaces);
}
