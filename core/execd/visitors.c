#include "execd/visitors.h"

#include <string.h>
#include <unistd.h>

#include "base/paths.h"
#include "execd/door.h"
#include "execd/ferries.h"
#include "execd/runs.h"
#include "execd/sensors.h"
#include "execd/spawner.h"
#include "wire/socket.h"

/* A connection whose one message has yet to come. */
struct visitor {
    struct execd *execd;
    struct link *link; /* NULL once it has been passed on */
    bool has_permit;
    struct permit permit; /* which is then all that it may do */
    LIST_ENTRY(visitor) in_execd;
};

static void dismiss(void *owner)
{
    struct visitor *visitor = owner;
    link_close(visitor->link);
    LIST_REMOVE(visitor, in_execd);
    record_clear(&permit_schema, &visitor->permit);
    free(visitor);
}

static void turn_away(struct visitor *visitor, const struct drover_error *err)
{
    link_send_error(visitor->link, err);
    dismiss(visitor);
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
    struct execd *execd = visitor->execd;
    struct status status = { .host = execd->daemon.host,
                             .pid = getpid(),
                             .start_time = execd->daemon.start_time,
                             .version = PACKAGE_VERSION,
                             .connected = execd->reported,
                             .fault = execd->refusal.code ? execd->refusal.message : NULL,
                             .fault_code = execd->refusal.code,
                             .executor = execd->executor,
                             .unenforced = execd->unenforced,
                             .running_tasks = (int64_t)execd->runs.count };
    sensors_list_plugins(execd, &status.plugins);
    spawner_list_plugins(execd, &status.plugins);
    link_send(visitor->link, MESSAGE_STATUS, &status);
    ARRAY_CLEAR(&status.plugins);
    link_send(visitor->link, MESSAGE_DONE, NULL);
}

static void send_on(struct visitor *visitor, const struct pass *pass)
{
    struct execd *execd = visitor->execd;
    struct link *link = visitor->link;
    struct permit permit = { 0 };
    struct drover_error err;
    visitor->link = NULL;
    if (execd->front) {
        ferries_send_to_front(execd, link_release(link), &(struct crossing){ .pass = *pass });
    } else if (pass->address) {
        door_send_through(execd, link, pass);
    } else if (door_check_pass(execd, pass, &permit, &err) == 0) {
        link_send(link, MESSAGE_DONE, NULL);
        visitors_admit(execd, link_release(link), &permit);
    } else {
        link_send_error(link, &err);
        link_close(link);
    }
    record_clear(&permit_schema, &permit);
}

static void serve_neighbour(struct visitor *visitor, const struct message *message)
{
    if (message->type == MESSAGE_ADOPT)
        adopt(visitor, message->body);
    else if (message->type == MESSAGE_ATTACH)
        attach(visitor, message->body);
    else if (message->type == MESSAGE_CONNECT)
        send_on(visitor, message->body);
    else if (message->type == MESSAGE_GET_STATUS)
        send_status(visitor);
}

static void call_courier(struct visitor *visitor)
{
    struct drover_error err;
    if (spawner_send_courier(visitor->execd, visitor->link, &visitor->permit, &err) == 0)
        visitor->link = NULL;
    else
        link_send_error(visitor->link, &err);
}

static void serve_permit_holder(struct visitor *visitor, const struct message *message)
{
    const struct permit *permit = &visitor->permit;
    if (permit->purpose != PURPOSE_ATTACH && message->type == MESSAGE_COURIER)
        call_courier(visitor);
    else if (permit->purpose == PURPOSE_ATTACH && message->type == MESSAGE_ATTACH &&
             ((const struct attachment *)message->body)->run == permit->run)
        attach(visitor, message->body);
}

static void on_message(void *owner, struct message *message)
{
    struct visitor *visitor = owner;
    if (visitor->has_permit)
        serve_permit_holder(visitor, message);
    else
        serve_neighbour(visitor, message);
    dismiss(visitor);
}

static struct visitor *add_visitor(struct execd *execd, int fd)
{
    static const struct link_handlers handlers = { .message = on_message, .lost = dismiss };
    struct visitor *visitor = xalloc(sizeof *visitor);
    visitor->execd = execd;
    visitor->link = link_open(&execd->daemon.loop, fd, &handlers, visitor);
    LIST_INSERT_HEAD(&execd->visitors, visitor, in_execd);
    return visitor;
}

static void on_accepted(void *owner, int fd)
{
    struct visitor *visitor = add_visitor(owner, fd);
    struct drover_error err;
    if (ration_open_for_peer(link_ration(visitor->link), fd, 1, &err) < 0)
        turn_away(visitor, &err);
}

void visitors_admit(struct execd *execd, int fd, const struct permit *permit)
{
    if (permit->host && strcasecmp(permit->host, execd->daemon.host) != 0) {
        ferries_send_to_node(execd, fd, permit);
        return;
    }
    struct visitor *visitor = add_visitor(execd, fd);
    visitor->has_permit = true;
    record_copy(&permit_schema, &visitor->permit, permit);
    struct drover_error err;
    if (ration_open(link_ration(visitor->link), text_or(permit->owner.name, ""), 1, &err) < 0)
        turn_away(visitor, &err);
}

void visitors_send_on(struct execd *execd, int fd, const struct pass *pass)
{
    struct visitor *visitor = add_visitor(execd, fd);
    send_on(visitor, pass);
    dismiss(visitor);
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
