#include "execd/line.h"

#include <sys/socket.h>

#include "base/paths.h"
#include "execd/ferries.h"
#include "execd/host_key.h"
#include "wire/socket.h"

static int connect_locally(const struct execd *execd)
{
    char *path = path_join(execd->daemon.root, PATH_MASTER_SOCKET);
    int fd = socket_connect(path);
    free(path);
    return fd;
}

static int connect_by_ferry(const struct execd *execd)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0, ends) < 0)
        return -1;
    ferries_send_to_front(execd, ends[1], &(struct crossing){ .is_for_master = true });
    return ends[0];
}

void line_open(struct execd *execd, struct race **call, tls_done *done, void *owner)
{
    if (execd->is_remote && !execd->front) {
        *call = host_key_call_master(execd, done, owner);
        return;
    }
    int fd = execd->front ? connect_by_ferry(execd) : connect_locally(execd);
    struct tls_outcome outcome = { .channel = channel_open(fd) };
    if (fd < 0)
        error_set(&outcome.error, DROVER_ERROR_UNREACHABLE, "cannot reach the master: %m");
    done(owner, &outcome);
}
