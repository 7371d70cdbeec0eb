/* What "drover host add" and "drover join" do, for a few hosts at a time. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/log.h"
#include "base/random.h"
#include "stand_in.h"
#include "wire/socket.h"

enum {
    JOINS_AT_ONCE = 32,
    TOKEN_SECONDS = 3600
};

static void give_up(const struct stand_in *host, const char *reason)
{
    log_error("host %s cannot join: %s", host->name, reason);
    _exit(EXIT_FAILURE);
}

/* Each step has one answer, after which its link is closed. */
static void expect(struct stand_in *host, const struct message *message, enum message_type type)
{
    if (message->type != type) {
        struct drover_error err;
        message_to_error(message, &err);
        give_up(host, err.message);
    }
    link_close(host->master);
    host->master = NULL;
}

static void on_answer(void *owner, struct message *message)
{
    struct stand_in *host = owner;
    expect(host, message, MESSAGE_ENROLMENT);
    host->farm->tally.enrolled++;
    stand_in_connect(host);
    enrol_hosts(host->farm);
}

static void on_lost(void *owner)
{
    give_up(owner, "the master hung up");
}

static void on_call_done(void *owner, struct tls_outcome *outcome)
{
    static const struct link_handlers handlers = { .message = on_answer, .lost = on_lost };
    struct stand_in *host = owner;
    if (outcome->channel.fd < 0)
        give_up(host, outcome->error.message);
    host->key = random_bytes(KEY_SIZE);
    host->master = link_adopt(host->farm->loop, outcome->channel, &handlers, host);
    link_send(host->master, MESSAGE_JOIN,
              &(struct joining){ .key = host->key, .slots = host->farm->slots });
}

static void on_invitation(void *owner, struct message *message)
{
    struct stand_in *host = owner;
    expect(host, message, MESSAGE_INVITATION);
    const struct invitation *invitation = message->body;
    char *identity = xformat(IDENTITY_OF_INVITED "%s", host->name);
    race_start(host->farm->loop, &host->farm->masters, identity, &invitation->secret, on_call_done,
               host);
    free(identity);
}

/* Each has a connection of its own, so that several invitations share a commit. */
static void invite(struct stand_in *host)
{
    static const struct link_handlers handlers = { .message = on_invitation, .lost = on_lost };
    int fd = socket_connect(host->farm->master_socket);
    if (fd < 0)
        give_up(host, strerror(errno));
    struct host_order order = { .host = host->name,
                                .roles = ROLE_EXEC | ROLE_SUBMIT,
                                .seconds = TOKEN_SECONDS };
    host->master = link_open(host->farm->loop, fd, &handlers, host);
    link_send(host->master, MESSAGE_INVITE_HOST, &order);
}

void enrol_hosts(struct farm *farm)
{
    while (farm->invited < farm->hosts.count &&
           farm->invited < (size_t)farm->tally.enrolled + JOINS_AT_ONCE)
        invite(farm->hosts.items[farm->invited++]);
}
