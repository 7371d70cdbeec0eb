/* What "drover host add" and "drover join" do, for a few hosts at a time. */
#include <unistd.h>

#include "base/log.h"
#include "base/random.h"
#include "libdrover/client.h"
#include "stand_in.h"

enum {
    JOINS_AT_ONCE = 32,
    TOKEN_SECONDS = 3600
};

static void give_up(const struct stand_in *host, const char *reason)
{
    log_error("host %s cannot join: %s", host->name, reason);
    _exit(EXIT_FAILURE);
}

static void on_answer(void *owner, struct message *message)
{
    struct stand_in *host = owner;
    if (message->type != MESSAGE_ENROLMENT) {
        struct drover_error err;
        message_to_error(message, &err);
        give_up(host, err.message);
    }
    link_close(host->master);
    host->master = NULL;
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

static void invite(struct stand_in *host)
{
    struct farm *farm = host->farm;
    struct host_order order = { .host = host->name,
                                .roles = ROLE_EXEC | ROLE_SUBMIT,
                                .seconds = TOKEN_SECONDS };
    struct invitation invitation;
    struct drover_error err;
    if (client_ask(farm->manager, MESSAGE_INVITE_HOST, &order, MESSAGE_INVITATION, &invitation,
                   &err) < 0)
        give_up(host, err.message);
    char *identity = xformat(IDENTITY_OF_INVITED "%s", host->name);
    race_start(farm->loop, &farm->masters, identity, &invitation.secret, on_call_done, host);
    free(identity);
    record_clear(&invitation_schema, &invitation);
}

void enrol_hosts(struct farm *farm)
{
    while (farm->invited < farm->hosts.count &&
           farm->invited < (size_t)farm->tally.enrolled + JOINS_AT_ONCE)
        invite(farm->hosts.items[farm->invited++]);
}
