#include "execd/proxy.h"

#include <inttypes.h>
#include <unistd.h>

#include "base/paths.h"
#include "execd/host_key.h"
#include "execd/line.h"
#include "wire/socket.h"

enum {
    /* For 3,072 conversations, which leaves a quarter of a ferry's streams to the node's jobs. */
    NODE_DESCRIPTORS = 3072 * SPLICE_DESCRIPTORS
};

/* A client that is not through to the master yet. */
struct petitioner {
    struct execd *execd;
    struct channel channel;
    struct ration ration;
    struct owner user;
    char *node; /* if it is the execd of a node that this one fronts, and so has no user */
    struct race *call;
    LIST_ENTRY(petitioner) in_execd; /* while there is a call */
};

static void dismiss(struct petitioner *petitioner)
{
    channel_close(&petitioner->channel);
    ration_close(&petitioner->ration);
    record_clear(&owner_schema, &petitioner->user);
    free(petitioner->node);
    free(petitioner);
}

static void refuse(struct petitioner *petitioner, const struct drover_error *err)
{
    channel_turn_away(&petitioner->channel, err);
    dismiss(petitioner);
}

static void on_call_done(void *owner, struct tls_outcome *outcome)
{
    struct petitioner *petitioner = owner;
    struct execd *execd = petitioner->execd;
    LIST_REMOVE(petitioner, in_execd);
    if (outcome->channel.fd < 0) {
        host_key_explain(execd, &outcome->error);
        refuse(petitioner, &outcome->error);
        return;
    }
    if (petitioner->node)
        message_encode(&outcome->channel.out, MESSAGE_FRONT,
                       &(struct host_order){ .host = petitioner->node });
    else
        message_encode(&outcome->channel.out, MESSAGE_VOUCH, &petitioner->user);
    splice_open_rationed(&execd->conversations, &execd->daemon.loop, petitioner->channel,
                         outcome->channel, &petitioner->ration);
    petitioner->channel = channel_open(-1);
    dismiss(petitioner);
}

static void put_through(struct petitioner *petitioner)
{
    LIST_INSERT_HEAD(&petitioner->execd->petitioners, petitioner, in_execd);
    line_open(petitioner->execd, &petitioner->call, on_call_done, petitioner);
}

void proxy_pass_on_node(struct execd *execd, int fd, const char *node)
{
    struct petitioner *petitioner = xalloc(sizeof *petitioner);
    *petitioner =
        (struct petitioner){ .execd = execd, .channel = channel_open(fd), .node = xstrdup(node) };
    put_through(petitioner);
}

static void on_identified(void *context, const struct user *user)
{
    struct petitioner *petitioner = context;
    struct execd *execd = petitioner->execd;
    if (execd->stopping) {
        dismiss(petitioner);
    } else if (!user->login.name) {
        struct drover_error err;
        error_set(&err, DROVER_ERROR_DENIED, "user id %" PRId64 " is not known on host %s",
                  petitioner->user.uid, execd->daemon.host);
        refuse(petitioner, &err);
    } else {
        petitioner->user.name = xstrdup(user->login.name);
        petitioner->user.group = xstrdup(user->group);
        put_through(petitioner);
    }
}

static void on_accepted(void *owner, int fd)
{
    struct execd *execd = owner;
    struct ucred peer;
    if (socket_peer(fd, &peer) < 0) {
        close(fd);
        return;
    }
    struct petitioner *petitioner = xalloc(sizeof *petitioner);
    *petitioner = (struct petitioner){ .execd = execd,
                                       .channel = channel_open(fd),
                                       .user = { .uid = peer.uid, .gid = peer.gid } };
    struct drover_error err;
    if (ration_open_for_peer(&petitioner->ration, fd, SPLICE_DESCRIPTORS, &err) < 0)
        refuse(petitioner, &err);
    else
        users_find(execd->users, NULL, peer.uid, peer.gid, on_identified, petitioner);
}

int proxy_start(struct execd *execd, struct drover_error *err)
{
    if (execd->front)
        allowances_confine(NODE_DESCRIPTORS);
    char *path = path_join(execd->daemon.root, PATH_MASTER_SOCKET);
    execd->proxy = listener_open(&execd->daemon.loop, path, on_accepted, execd, err);
    free(path);
    return execd->proxy ? 0 : -1;
}

void proxy_hang_up(struct execd *execd)
{
    splices_close_all(&execd->conversations);
}

void proxy_stop(struct execd *execd)
{
    listener_close(execd->proxy);
    proxy_hang_up(execd);
    for (struct petitioner *each = LIST_FIRST(&execd->petitioners), *next; each; each = next) {
        next = LIST_NEXT(each, in_execd);
        race_cancel(each->call);
        dismiss(each);
    }
}
