#include "execd/ferries.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/param.h>

#include "base/files.h"
#include "base/log.h"
#include "base/random.h"
#include "execd/proxy.h"
#include "execd/uplink.h"
#include "execd/visitors.h"
#include "helper/helper.h"

#define PROGRAM "drover-ferry"

enum {
    FIRST_RETRY_MS = 250,
    LONGEST_RETRY_MS = 10000,
    /* A front with many nodes starts their remote commands this far apart. */
    STAGGER_MS = 10
};

struct ferry {
    struct execd *execd;
    struct remote_node node;
    struct helper *helper; /* NULL between two tries */
    uv_timer_t retry;
    uint64_t delay;
    char *fault; /* why the last one ended; NULL once the node has called */
    LIST_ENTRY(ferry) in_execd;
};

static void start_ferry(uv_timer_t *timer);

static void report(const struct ferry *ferry)
{
    uplink_send(ferry->execd, MESSAGE_NODE_FAULT,
                &(struct node_fault){ ferry->node.name, ferry->fault });
}

static void give_up(struct ferry *ferry, const char *fault)
{
    if (!text_equal(ferry->fault, fault))
        log_warning("node %s: %s", ferry->node.name, fault);
    text_replace(&ferry->fault, fault);
    report(ferry);
    helper_release(ferry->helper);
    ferry->helper = NULL;
    ferry->delay = MIN(MAX(2 * ferry->delay, (uint64_t)FIRST_RETRY_MS), (uint64_t)LONGEST_RETRY_MS);
    uint64_t chance = (uint64_t)random_id() % (ferry->delay / 2);
    uv_timer_start(&ferry->retry, start_ferry, ferry->delay - chance, 0);
}

static void on_ferry_lost(void *owner)
{
    give_up(owner, PROGRAM " was killed");
}

static void note_arrival(struct ferry *ferry)
{
    ferry->delay = 0;
    if (!ferry->fault)
        return;
    log_info("node %s answers", ferry->node.name);
    text_replace(&ferry->fault, NULL);
    report(ferry);
}

/* A node has no more say here than a user of this host: it cannot bring a permit. */
static void on_ferry_message(void *owner, struct message *message)
{
    struct ferry *ferry = owner;
    if (message->type == MESSAGE_FAILED) {
        struct drover_error err;
        message_to_error(message, &err);
        give_up(ferry, err.message);
        return;
    }
    int fd = message->type == MESSAGE_CROSSING ? link_detach(ferry->helper->link) : -1;
    if (fd < 0)
        return;
    const struct crossing *crossing = message->body;
    note_arrival(ferry);
    if (crossing->is_for_master)
        proxy_pass_on_node(ferry->execd, fd, ferry->node.name);
    else
        visitors_send_on(ferry->execd, fd, &crossing->pass);
}

static void start_ferry(uv_timer_t *timer)
{
    static const struct link_handlers handlers = { .message = on_ferry_message,
                                                   .lost = on_ferry_lost };
    struct ferry *ferry = CONTAINER_OF(timer, struct ferry, retry);
    struct texts arguments = { 0 };
    texts_add(&arguments, PROGRAM);
    texts_add(&arguments, "--to");
    texts_add(&arguments, ferry->node.name);
    struct drover_error err;
    ferry->helper = helper_start(timer->loop, &arguments, &handlers, ferry, &err);
    texts_clear(&arguments);
    if (!ferry->helper) {
        give_up(ferry, err.message);
        return;
    }
    link_take_descriptors(ferry->helper->link);
    link_send(ferry->helper->link, MESSAGE_NODE, &ferry->node);
}

static void free_ferry(uv_handle_t *handle)
{
    struct ferry *ferry = CONTAINER_OF(handle, struct ferry, retry);
    record_clear(&remote_node_schema, &ferry->node);
    free(ferry->fault);
    free(ferry);
}

static void end_ferry(struct ferry *ferry)
{
    LIST_REMOVE(ferry, in_execd);
    helper_release(ferry->helper);
    uv_close((uv_handle_t *)&ferry->retry, free_ferry);
}

static struct ferry *find_ferry(const struct execd *execd, const char *name)
{
    struct ferry *ferry;
    LIST_FOREACH(ferry, &execd->ferries, in_execd)
        if (strcasecmp(ferry->node.name, name) == 0)
            return ferry;
    return NULL;
}

static const struct remote_node *find_same_way(const struct remote_nodes *nodes,
                                               const struct remote_node *old)
{
    ARRAY_EACH(node, nodes)
        if (text_equal(node->name, old->name) && text_equal(node->executor, old->executor) &&
            text_equal(node->command, old->command) && text_equal(node->prefix, old->prefix) &&
            text_equal(node->directory, old->directory))
            return node;
    return NULL;
}

static void refresh(struct ferry *ferry, const struct remote_node *wanted)
{
    if (ferry->fault)
        report(ferry); /* the master may have restarted */
    if (ferry->helper && ferry->node.patience != wanted->patience)
        link_send(ferry->helper->link, MESSAGE_NODE, wanted);
    ferry->node.patience = wanted->patience;
}

void ferries_follow_settings(struct execd *execd)
{
    const struct remote_nodes *nodes = &execd->settings.nodes;
    for (struct ferry *ferry = LIST_FIRST(&execd->ferries), *next; ferry; ferry = next) {
        next = LIST_NEXT(ferry, in_execd);
        const struct remote_node *wanted = find_same_way(nodes, &ferry->node);
        if (wanted)
            refresh(ferry, wanted);
        else
            end_ferry(ferry);
    }
    uint64_t added = 0;
    ARRAY_EACH(node, nodes) {
        if (find_ferry(execd, node->name))
            continue;
        struct ferry *ferry = xalloc(sizeof *ferry);
        ferry->execd = execd;
        record_copy(&remote_node_schema, &ferry->node, node);
        LIST_INSERT_HEAD(&execd->ferries, ferry, in_execd);
        uv_timer_init(&execd->daemon.loop, &ferry->retry);
        uv_timer_start(&ferry->retry, start_ferry, STAGGER_MS * added++, 0);
    }
}

void ferries_send_to_node(const struct execd *execd, int fd, const struct permit *permit)
{
    const struct ferry *ferry = find_ferry(execd, permit->host);
    if (ferry && ferry->helper) {
        link_attach(ferry->helper->link, fd);
        link_send(ferry->helper->link, MESSAGE_CROSSING, &(struct crossing){ .permit = *permit });
        return;
    }
    struct drover_error err;
    struct channel visitor = channel_open(fd);
    error_set(&err, DROVER_ERROR_AGAIN, "node %s does not answer", permit->host);
    message_encode_error(&visitor.out, &err);
    channel_flush(&visitor);
    channel_close(&visitor);
}

static void on_front_message(void *owner, struct message *message)
{
    struct execd *execd = owner;
    int fd = message->type == MESSAGE_CROSSING ? link_detach(execd->front) : -1;
    if (fd >= 0)
        visitors_admit(execd, fd, &((const struct crossing *)message->body)->permit);
}

static void on_front_lost(void *owner)
{
    struct execd *execd = owner;
    log_info("the connection to the front has ended");
    daemon_quit(&execd->daemon);
}

void ferries_meet_front(struct execd *execd)
{
    static const struct link_handlers handlers = { .message = on_front_message,
                                                   .lost = on_front_lost };
    fcntl(HELPER_CHANNEL_FD, F_SETFD, FD_CLOEXEC);
    execd->front = link_open(&execd->daemon.loop, HELPER_CHANNEL_FD, &handlers, execd);
    link_take_descriptors(execd->front);
}

void ferries_send_to_front(const struct execd *execd, int fd, const struct crossing *crossing)
{
    link_attach(execd->front, fd);
    link_send(execd->front, MESSAGE_CROSSING, crossing);
}

void ferries_stop(struct execd *execd)
{
    for (struct ferry *ferry = LIST_FIRST(&execd->ferries), *next; ferry; ferry = next) {
        next = LIST_NEXT(ferry, in_execd);
        end_ferry(ferry);
    }
    link_close(execd->front);
    execd->front = NULL;
}
