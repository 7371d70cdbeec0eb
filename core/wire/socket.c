#include "wire/socket.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/files.h"

#define SOCKET_MODE 0666

/* A path that is too long for an address is reached through a descriptor for its directory. */
static int make_address(const char *path, struct sockaddr_un *address, int *directory_fd)
{
    *address = (struct sockaddr_un){ .sun_family = AF_UNIX };
    *directory_fd = -1;
    const char *slash = strrchr(path, '/');
    if (strlen(path) < sizeof address->sun_path || !slash) {
        snprintf(address->sun_path, sizeof address->sun_path, "%s", path);
        return 0;
    }
    char *directory = xmemdup(path, (size_t)(slash - path));
    *directory_fd = open(directory, O_PATH | O_DIRECTORY | O_CLOEXEC);
    free(directory);
    snprintf(address->sun_path, sizeof address->sun_path, "/proc/self/fd/%d%s", *directory_fd,
             slash);
    return *directory_fd < 0 ? -1 : 0;
}

static int open_socket(const char *path, bool listening)
{
    struct sockaddr_un address;
    int directory_fd;
    if (make_address(path, &address, &directory_fd) < 0)
        return -1;
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd >= 0 &&
        (listening ? bind : connect)(fd, (struct sockaddr *)&address, sizeof address) < 0)
        close_fd(&fd);
    close_fd(&directory_fd);
    return fd;
}

int socket_listen(const char *path, struct drover_error *err)
{
    unlink(path);
    int fd = open_socket(path, true);
    if (fd >= 0 && chmod(path, SOCKET_MODE) == 0 && listen(fd, SOMAXCONN) == 0)
        return fd;
    close_fd(&fd);
    return FAIL(err, "cannot listen on %s: %m", path);
}

int socket_connect(const char *path)
{
    return open_socket(path, false);
}

int socket_peer(int fd, struct ucred *peer)
{
    socklen_t size = sizeof *peer;
    return getsockopt(fd, SOL_SOCKET, SO_PEERCRED, peer, &size);
}
