#include "execd/joining.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/random.h"
#include "net/call.h"
#include "net/key_file.h"
#include "net/site_file.h"
#include "net/tcp.h"
#include "wire/token.h"

#define PUBLIC_FILE 0644
#define PRIVATE_FILE 0600

enum {
    ANSWER_MS = 30000
};

struct attempt {
    struct channel channel;
    struct drover_error error;
};

static void keep_outcome(void *owner, struct tls_outcome *outcome)
{
    *(struct attempt *)owner = (struct attempt){ outcome->channel, outcome->error };
}

static struct attempt call_at(uv_loop_t *loop, const struct invitation *invitation,
                              const char *place)
{
    struct attempt attempt = { .channel = channel_open(-1) };
    struct address address;
    if (address_parse(place, &address, &attempt.error) < 0)
        return attempt;
    char *identity = xformat(IDENTITY_OF_INVITED "%s", invitation->host);
    call_place(loop, &address, identity, &invitation->secret, keep_outcome, &attempt);
    uv_run(loop, UV_RUN_DEFAULT);
    free(identity);
    return attempt;
}

static void explain_refusal(const struct invitation *invitation, struct drover_error *err)
{
    bool has_expired = clock_now() >= invitation->expiry;
    error_set(err, DROVER_ERROR_DENIED,
              "the master refuses the token, which %s; get another with \"drover host add %s\"",
              has_expired ? "has expired" : "has been used, replaced or revoked", invitation->host);
}

/* Returns the address that answered, or NULL. */
static const char *find_master(uv_loop_t *loop, const struct invitation *invitation,
                               struct channel *channel, struct drover_error *err)
{
    struct buffer failures = { 0 };
    bool is_refused = false;
    ARRAY_EACH(place, &invitation->addresses) {
        struct attempt attempt = call_at(loop, invitation, *place);
        *channel = attempt.channel;
        if (channel->fd >= 0) {
            buffer_clear(&failures);
            return *place;
        }
        is_refused = is_refused || attempt.error.code == DROVER_ERROR_DENIED;
        buffer_printf(&failures, "%s (%s); ", *place, attempt.error.message);
    }
    if (is_refused)
        explain_refusal(invitation, err);
    else
        error_set(err, DROVER_ERROR_UNREACHABLE,
                  "cannot reach the master at %sif it has another address, give that with --master",
                  buffer_text(&failures));
    buffer_clear(&failures);
    return NULL;
}

/* Takes over the text. */
static int write_file(const char *root, const char *name, char *text, mode_t mode,
                      struct drover_error *err)
{
    char *path = path_join(root, name);
    int status = replace_file(path, text, mode, err);
    free(path);
    free(text);
    return status;
}

/* What a host that joins asks for. */
struct wishes {
    const struct daemon *daemon;
    const char *master;    /* the address that answered */
    struct address listen; /* with the port 0 unless it is to run a master */
    int64_t execd_port;    /* as the site has set it, on a host that joins again */
    const char *log;
    struct joining joining;
};

static int settle_master(const char *root, const char *store, struct drover_error *err)
{
    if (write_file(root, PATH_STORE "/" STORE_LOCATION, xformat("%s\n", store), PRIVATE_FILE, err) <
        0)
        return -1;
    return write_file(root, PATH_MASTER_MARK, xstrdup(""), PUBLIC_FILE, err);
}

static int remove_file(const char *root, const char *name, struct drover_error *err)
{
    char *path = path_join(root, name);
    int status = unlink(path) < 0 && errno != ENOENT ? FAIL(err, "cannot remove %s: %m", path) : 0;
    free(path);
    return status;
}

/* A former master would go on competing for the lease, and keep the database's password. */
static int retire_master(const char *root, struct drover_error *err)
{
    if (remove_file(root, PATH_MASTER_MARK, err) < 0)
        return -1;
    return remove_file(root, PATH_STORE "/" STORE_LOCATION, err);
}

static char *site_text(const struct wishes *wishes)
{
    struct buffer text = { 0 };
    buffer_printf(&text, "master = \"%s\";\n", wishes->master);
    char *listen = address_format(&wishes->listen);
    if (wishes->listen.port)
        buffer_printf(&text, "listen = \"%s\";\n", listen);
    free(listen);
    if (wishes->execd_port)
        buffer_printf(&text, "execd_port = %" PRId64 ";\n", wishes->execd_port);
    if (*wishes->log)
        buffer_printf(&text, "log = \"%s\";\n", wishes->log);
    return buffer_take_text(&text);
}

static int settle(const struct wishes *wishes, const struct enrolment *enrolment,
                  struct drover_error *err)
{
    const char *root = wishes->daemon->root;
    if (write_file(root, PATH_MASTER_NAME, xformat("%s\n", enrolment->leader), PUBLIC_FILE, err) <
            0 ||
        write_file(root, PATH_SITE_FILE, site_text(wishes), PUBLIC_FILE, err) < 0 ||
        write_file(root, PATH_MASTERS, texts_join(&enrolment->masters, "\n"), PUBLIC_FILE, err) < 0)
        return -1;
    int status =
        enrolment->store ? settle_master(root, enrolment->store, err) : retire_master(root, err);
    return status < 0 ? -1 : key_file_save(root, &wishes->joining.key, err);
}

static int ask_to_join(const struct wishes *wishes, struct channel *channel,
                       struct drover_error *err)
{
    struct message answer;
    message_encode(&channel->out, MESSAGE_JOIN, &wishes->joining);
    if (channel_receive(channel, ANSWER_MS, &answer, err) < 0)
        return -1;
    int status = answer.type == MESSAGE_ENROLMENT ? settle(wishes, answer.body, err)
                                                  : message_to_error(&answer, err);
    message_clear(&answer);
    return status;
}

/* By default, the leader's port at the address that reaches the leader; or any, if that is taken.
 */
static int choose_place(struct wishes *wishes, const char *listen, int leader,
                        struct drover_error *err)
{
    struct address *place = &wishes->listen;
    *place = tcp_own_address(leader);
    place->port = tcp_peer_address(leader).port;
    if (listen && address_parse(listen, place, err) < 0)
        return -1;
    int trial = tcp_listen(place, err);
    if (trial < 0 && !listen) {
        place->port = 0;
        trial = tcp_listen(place, err);
    }
    if (trial < 0)
        return -1;
    place->port = tcp_own_address(trial).port;
    close_fd(&trial);
    tcp_list_addresses(place, wishes->daemon->host, &wishes->joining.addresses);
    return 0;
}

int joining_run(struct daemon *daemon, const char *token, int64_t slots, const char *listen,
                struct drover_error *err)
{
    struct invitation invitation;
    struct site_file site;
    if (site_file_read(daemon->root, &site, err) < 0 || token_parse(token, &invitation, err) < 0)
        return -1;
    struct channel channel = channel_open(-1);
    struct wishes wishes = { .daemon = daemon,
                             .master = find_master(&daemon->loop, &invitation, &channel, err),
                             .execd_port = site.execd_port,
                             .log = site.log,
                             .joining = { .key = random_bytes(KEY_SIZE), .slots = slots } };
    int status = wishes.master ? 0 : -1;
    if (status == 0 && invitation.is_master)
        status = choose_place(&wishes, listen, channel.fd, err);
    if (status == 0)
        status = ask_to_join(&wishes, &channel, err);
    channel_close(&channel);
    record_clear(&joining_schema, &wishes.joining);
    record_clear(&invitation_schema, &invitation);
    return status;
}
