#include "execd/visitors.h"

#include <unistd.h>

#include "base/paths.h"
#include "execd/runs.h"
#include "execd/sensors.h"
#include "execd/spawner.h"
#include "wire/socket.h"

/* A connection whose one message has yet to come. */
struct visitor {
    struct execd *execd;
    struct link *link; /* NULL once it has been passed on */
    LIST_ENTRY(visitor) in_execd;
};

static void dismiss(void *owner)
{
    struct visitor *visitor = owner;
    link_close(visitor->link);
    LIST_REMOVE(visitor, in_execd);
    free(visitor);
}

static void adopt(struct visitor *visitor, const struct run_reference *reference)
{
    struct ucred peer;
    if (socket_peer(link_fd(visitor->link), &peer) == 0 && peer.uid == geteuid() &&
        runs_adopt(visitor->execd, reference->run, visitor->link) == 0)
        visitor->link = NULL;
}

/* The shepherd gets the socket itself, and checks the ticket. So the session needs no daemon. */
static void attach(struct visitor *visitor, const struct attachment *attachment)
{
    struct link *shepherd = runs_find_shepherd(visitor->execd, attachment->run);
    if (!shepherd || link_unsent(shepherd) > 0) {
        struct drover_error err;
        error_set(&err, DROVER_ERROR_AGAIN, "the job is not running on this host");
        link_send_error(visitor->link, &err);
        return;
    }
    link_attach(shepherd, link_release(visitor->link));
    visitor->link = NULL;
    link_send(shepherd, MESSAGE_ATTACH, attachment);
}

static void send_status(const struct visitor *visitor)
{
    const struct execd *execd = visitor->execd;
    struct status status = { .host = execd->daemon.host,
                             .pid = getpid(),
                             .start_time = execd->daemon.start_time,
                             .connected = execd->reported,
                             .fault = execd->last_refusal,
                             .executor = execd->executor,
                             .unenforced = execd->unenforced,
                             .running_tasks = (int64_t)execd->runs.count };
    sensors_list_plugins(execd, &status.plugins);
    spawner_list_plugins(execd, &status.plugins);
    link_send(visitor->link, MESSAGE_STATUS, &status);
    ARRAY_CLEAR(&status.plugins);
    link_send(visitor->link, MESSAGE_DONE, NULL);
}

static void on_message(void *owner, struct message *message)
{
    struct visitor *visitor = owner;
    if (message->type == MESSAGE_ADOPT)
        adopt(visitor, message->body);
    else if (message->type == MESSAGE_ATTACH)
        attach(visitor, message->body);
    else if (message->type == MESSAGE_GET_STATUS)
        send_status(visitor);
    dismiss(visitor);
}

static void on_accepted(void *owner, int fd)
{
    static const struct link_handlers handlers = { .message = on_message, .lost = dismiss };
    struct execd *execd = owner;
    struct visitor *visitor = xalloc(sizeof *visitor);
    visitor->execd = execd;
    visitor->link = link_open(&execd->daemon.loop, fd, &handlers, visitor);
    LIST_INSERT_HEAD(&execd->visitors, visitor, in_execd);
}

int visitors_start(struct execd *execd, struct drover_error *err)
{
    char *path = path_join(execd->daemon.root, PATH_EXECD_SOCKET);
    execd->listener = listener_open(&execd->daemon.loop, path, on_accepted, execd, err);
    free(path);
    return execd->listener ? 0 : -1;
}

void visitors_stop(struct execd *execd)
{
    listener_close(execd->listener);
    for (struct visitor *visitor = LIST_FIRST(&execd->visitors), *next; visitor; visitor = next) {
        next = LIST_NEXT(visitor, in_execd);
        dismiss(visitor);
    }
}
