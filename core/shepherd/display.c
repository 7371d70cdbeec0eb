#include "shepherd/display.h"

#include <X11/Xauth.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "model/environment.h"

/*
 * A Unix socket would make programs think that they can share memory with the server. And with the
 * name "localhost" they would try ::1 first, where another user could be listening.
 */
#define DISPLAY_HOST "127.0.0.1"

enum {
    FIRST_DISPLAY = 10, /* those below are left to real servers */
    LAST_DISPLAY = 2009
};

struct display {
    int number;
    int listener;
    int64_t last_id;
    struct tunnels tunnels;
};

/* Returns -1 and sets errno on failure. */
static int listen_as(int number)
{
    struct sockaddr_in address = { .sin_family = AF_INET,
                                   .sin_port = htons((uint16_t)(X11_FIRST_PORT + number)),
                                   .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd >= 0 &&
        (bind(fd, (struct sockaddr *)&address, sizeof address) < 0 || listen(fd, SOMAXCONN) < 0))
        close_fd(&fd);
    return fd;
}

struct display *display_create(struct drover_error *err)
{
    for (int number = FIRST_DISPLAY; number <= LAST_DISPLAY; number++) {
        int listener = listen_as(number);
        if (listener >= 0) {
            struct display *display = xalloc(sizeof *display);
            *display = (struct display){ .number = number, .listener = listener };
            return display;
        }
        if (errno != EADDRINUSE)
            break;
    }
    error_set(err, DROVER_ERROR_FAILED, "cannot make an X display on " DISPLAY_HOST ": %m");
    return NULL;
}

void display_destroy(struct display *display)
{
    if (!display)
        return;
    close_fd(&display->listener);
    tunnels_clear(&display->tunnels);
    free(display);
}

void display_watch(const struct display *display, bool has_room, struct poll_set *set)
{
    if (!display)
        return;
    if (has_room)
        *ARRAY_PUSH(set) = (struct pollfd){ .fd = display->listener, .events = POLLIN };
    tunnels_watch(&display->tunnels, set);
}

void display_hear(struct display *display, const struct message *message, struct buffer *out)
{
    if (display)
        tunnels_hear(&display->tunnels, message, out);
}

/* Anyone on the host can connect, but only one who has the cookie is ever answered. */
static void drop_oldest_unanswered(struct tunnels *tunnels, struct buffer *out)
{
    ARRAY_EACH(tunnel, tunnels) {
        if (!tunnel->is_answered) {
            tunnels_close(tunnels, tunnel, out);
            return;
        }
    }
}

static void take_connection(struct display *display, struct buffer *out)
{
    int fd = accept4(display->listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (fd < 0)
        return;
    if (display->tunnels.count == MAX_TUNNELS)
        drop_oldest_unanswered(&display->tunnels, out);
    if (display->tunnels.count == MAX_TUNNELS) {
        close(fd);
        return;
    }
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){ 1 }, sizeof(int));
    tunnels_open(&display->tunnels, ++display->last_id, fd, out);
}

void display_pump(struct display *display, bool has_room, struct buffer *out)
{
    if (!display)
        return;
    if (has_room)
        take_connection(display, out);
    tunnels_pump(&display->tunnels, out);
}

/* X libraries look the loopback address up under the host's name. Closes `fd`. */
static bool write_authority(int fd, int display_number, const struct bytes *cookie)
{
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, HOST_NAME_MAX);
    char scheme[] = X11_COOKIE_SCHEME;
    struct label number = label_format("%d", display_number);
    Xauth entry = { .family = FamilyLocal,
                    .address = host,
                    .address_length = (unsigned short)strlen(host),
                    .number = number.text,
                    .number_length = (unsigned short)strlen(number.text),
                    .name = scheme,
                    .name_length = (unsigned short)strlen(scheme),
                    .data = cookie->data,
                    .data_length = (unsigned short)cookie->size };
    FILE *file = fdopen(fd, "w");
    if (!file) {
        close_fd(&fd);
        return false;
    }
    bool written = XauWriteAuth(file, &entry);
    return fclose(file) == 0 && written;
}

int display_announce(const struct display *display, const struct x11_offer *offer,
                     const char *directory, struct texts *environment, struct drover_error *err)
{
    char *path = xformat("%s/Xauthority.XXXXXX", directory);
    int fd = mkostemp(path, O_CLOEXEC);
    int status = 0;
    if (fd < 0 || !write_authority(fd, display->number, &offer->cookie))
        status = FAIL(err, "cannot write the X cookie in %s: %m", directory);
    environment_set(environment, "XAUTHORITY", path);
    environment_set(environment, "DISPLAY",
                    label_format(DISPLAY_HOST ":%d.%" PRId64, display->number, offer->screen).text);
    free(path);
    return status;
}
