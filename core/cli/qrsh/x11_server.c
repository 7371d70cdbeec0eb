#include "cli/qrsh/x11_server.h"

#include <X11/X.h>
#include <X11/Xauth.h>
#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "wire/host_messages.h"

#define SOCKET_PREFIX "/tmp/.X11-unix/X"

enum {
    LAST_DISPLAY = UINT16_MAX - X11_FIRST_PORT,
    LAST_SCREEN = 255,
    PROBE_MS = 5000,
    MAX_LOOKUP_BYTES = 65536
};

struct display_name {
    char *host;
    int64_t number;
};

static int parse_name(const char *display, struct display_name *name, int64_t *screen,
                      struct drover_error *err)
{
    const char *colon = strrchr(display, ':');
    const char *numbers = colon ? colon + 1 : "";
    const char *dot = strchr(numbers, '.');
    char *number = xmemdup(numbers, strcspn(numbers, "."));
    bool is_valid = parse_integer(number, 0, LAST_DISPLAY, &name->number, err) == 0 &&
                    (!dot || parse_integer(dot + 1, 0, LAST_SCREEN, screen, err) == 0);
    free(number);
    if (!colon || !is_valid)
        return INVALID(err, "write it as [HOST]:NUMBER[.SCREEN]");
    size_t length = (size_t)(colon - display);
    bool has_brackets = display[0] == '[' && colon[-1] == ']';
    name->host = has_brackets ? xmemdup(display + 1, length - 2) : xmemdup(display, length);
    return 0;
}

int x11_server_connect(const struct x11_server *server)
{
    int family = server->address.any.sa_family;
    int fd = socket(family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd < 0)
        return -1;
    if (family != AF_UNIX)
        setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){ 1 }, sizeof(int));
    if (connect(fd, &server->address.any, server->address_size) < 0 && errno != EINPROGRESS)
        close_fd(&fd);
    return fd;
}

/* Sets errno if it does not. */
static bool answers(const struct x11_server *server)
{
    int fd = x11_server_connect(server);
    if (fd < 0)
        return false;
    int failure = ETIMEDOUT;
    if (poll(&(struct pollfd){ .fd = fd, .events = POLLOUT }, 1, PROBE_MS) > 0)
        getsockopt(fd, SOL_SOCKET, SO_ERROR, &failure, &(socklen_t){ sizeof failure });
    close(fd);
    errno = failure;
    return failure == 0;
}

static bool answers_locally(struct x11_server *server, int64_t number, bool is_abstract)
{
    struct label path = label_format(SOCKET_PREFIX "%" PRId64, number);
    size_t length = strlen(path.text);
    server->address.local = (struct sockaddr_un){ .sun_family = AF_UNIX };
    memcpy(server->address.local.sun_path + is_abstract, path.text, length);
    server->address_size = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + length + 1);
    return answers(server);
}

/* Gives false, too, if `address` is not a numeric one. */
static bool answers_at(struct x11_server *server, const char *address, int64_t number)
{
    uint16_t port = htons((uint16_t)(X11_FIRST_PORT + number));
    struct sockaddr_in v4 = { .sin_family = AF_INET, .sin_port = port };
    struct sockaddr_in6 v6 = { .sin6_family = AF_INET6, .sin6_port = port };
    if (inet_pton(AF_INET, address, &v4.sin_addr) == 1) {
        server->address.v4 = v4;
        server->address_size = sizeof v4;
    } else if (inet_pton(AF_INET6, address, &v6.sin6_addr) == 1) {
        server->address.v6 = v6;
        server->address_size = sizeof v6;
    } else {
        return false;
    }
    return answers(server);
}

/* A static program cannot load the site's name services, so it asks one that can. */
static void ask_name_service(const char *host, struct buffer *answer)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) < 0)
        return;
    const char *const arguments[] = { "getent", "--", "ahosts", host, NULL };
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    pid_t child;
    int failure = posix_spawnp(&child, *arguments, &actions, NULL, (char **)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    read_all(ends[0], MAX_LOOKUP_BYTES, answer);
    close(ends[0]);
    if (!failure)
        waitpid(child, NULL, 0);
}

static void list_addresses(const char *host, struct texts *addresses)
{
    struct in6_addr ignored;
    if (inet_pton(AF_INET, host, &ignored) == 1 || inet_pton(AF_INET6, host, &ignored) == 1) {
        texts_add(addresses, host);
        return;
    }
    if (strcasecmp(host, "localhost") == 0) {
        texts_split(addresses, "::1 127.0.0.1", " ");
        return;
    }
    struct buffer answer = { 0 };
    struct texts lines = { 0 };
    ask_name_service(host, &answer);
    texts_split(&lines, buffer_text(&answer), "\n");
    ARRAY_EACH(line, &lines)
        if (strstr(*line, "STREAM"))
            texts_adopt(addresses, xmemdup(*line, strcspn(*line, " \t")));
    texts_clear(&lines);
    buffer_clear(&answer);
}

static int locate_by_host(const struct display_name *name, struct x11_server *server,
                          struct drover_error *err)
{
    struct texts addresses = { 0 };
    list_addresses(name->host, &addresses);
    int status = FAIL(err, "its host is not known");
    for (size_t i = 0; status < 0 && i < addresses.count; i++)
        status = answers_at(server, addresses.items[i], name->number)
                     ? 0
                     : FAIL(err, "no X server answers there: %m");
    texts_clear(&addresses);
    return status;
}

static int locate(const struct display_name *name, struct x11_server *server,
                  struct drover_error *err)
{
    if (*name->host && strcmp(name->host, "unix") != 0)
        return locate_by_host(name, server, err);
    if (answers_locally(server, name->number, false) || answers_locally(server, name->number, true))
        return 0;
    return FAIL(err, "no X server answers there: %m");
}

/* How an authority file names the server. It borrows; a loopback address goes by `this_host`. */
static Xauth name_in_authority(struct x11_server *server, char *this_host)
{
    struct in_addr *v4 = &server->address.v4.sin_addr;
    struct in6_addr *v6 = &server->address.v6.sin6_addr;
    int family = server->address.any.sa_family;
    if (family == AF_INET && v4->s_addr != htonl(INADDR_LOOPBACK))
        return (Xauth){ FamilyInternet, .address_length = sizeof *v4, .address = (char *)v4 };
    if (family == AF_INET6 && !IN6_IS_ADDR_LOOPBACK(v6))
        return (Xauth){ FamilyInternet6, .address_length = sizeof *v6, .address = (char *)v6 };
    return (Xauth){ FamilyLocal, .address_length = (unsigned short)strlen(this_host),
                    .address = this_host };
}

static void read_cookie(struct x11_server *server, int64_t display_number)
{
    char this_host[HOST_NAME_MAX + 1] = "";
    gethostname(this_host, HOST_NAME_MAX);
    Xauth wanted = name_in_authority(server, this_host);
    struct label number = label_format("%" PRId64, display_number);
    Xauth *entry = XauGetAuthByAddr(wanted.family, wanted.address_length, wanted.address,
                                    (unsigned short)strlen(number.text), number.text,
                                    sizeof X11_COOKIE_SCHEME - 1, X11_COOKIE_SCHEME);
    if (!entry)
        return;
    server->cookie = bytes_copy(entry->data, entry->data_length);
    XauDisposeAuth(entry);
}

int x11_server_find(const char *display, struct x11_server *server, struct drover_error *err)
{
    *server = (struct x11_server){ 0 };
    struct display_name name = { 0 };
    int status = parse_name(display, &name, &server->screen, err);
    if (status == 0)
        status = locate(&name, server, err);
    if (status == 0)
        read_cookie(server, name.number);
    free(name.host);
    return status < 0 ? FAIL_IN(err, "cannot forward X11 to display \"%s\"", display) : 0;
}

void x11_server_clear(struct x11_server *server)
{
    bytes_clear(&server->cookie);
}
