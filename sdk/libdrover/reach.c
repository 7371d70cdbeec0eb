#include "libdrover/reach.h"

#include "base/paths.h"
#include "wire/socket.h"

static int ask(struct channel *channel, enum message_type type, const void *request,
               struct drover_error *err)
{
    message_encode(&channel->out, type, request);
    struct message answer;
    if (channel_receive(channel, WAIT_FOREVER, &answer, err) < 0)
        return -1;
    int status = answer.type == MESSAGE_DONE ? 0 : message_to_error(&answer, err);
    message_clear(&answer);
    return status;
}

int reach_execd(const struct drover_client *client, const struct pass *pass, enum message_type type,
                const void *request, struct channel *channel, struct drover_error *err)
{
    char *path = path_join(client->root, PATH_EXECD_SOCKET);
    *channel = channel_open(socket_connect(path));
    free(path);
    if (channel->fd < 0)
        return FAIL_AS(err, DROVER_ERROR_AGAIN, "cannot reach the execd: %m");
    channel->cancel_fd = client->cancel_fd;
    int status = pass->identity ? ask(channel, MESSAGE_CONNECT, pass, err) : 0;
    if (status < 0 && err->code == DROVER_ERROR_UNREACHABLE)
        err->code = DROVER_ERROR_AGAIN;
    if (status == 0)
        status = ask(channel, type, request, err);
    if (status < 0)
        channel_close(channel);
    return status;
}
