#include "execd/joining.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/random.h"
#include "execd/host_key.h"
#include "wire/token.h"

#define PUBLIC_FILE 0644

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

static int write_public(const char *root, const char *name, char *text, struct drover_error *err)
{
    char *path = path_join(root, name);
    int status = replace_file(path, text, PUBLIC_FILE, err);
    free(path);
    free(text);
    return status;
}

static int settle(const char *root, const char *master, const char *address,
                  const struct bytes *key, struct drover_error *err)
{
    if (write_public(root, PATH_MASTER_NAME, xformat("%s\n", master), err) < 0 ||
        write_public(root, PATH_SITE_FILE, xformat("master = \"%s\";\n", address), err) < 0)
        return -1;
    return host_key_save(root, key, err);
}

static int ask_to_join(const char *root, struct channel *channel, const char *address,
                       int64_t slots, struct drover_error *err)
{
    struct joining joining = { random_bytes(KEY_SIZE), slots };
    struct message answer;
    message_encode(&channel->out, MESSAGE_JOIN, &joining);
    int status = channel_receive(channel, ANSWER_MS, &answer, err);
    if (status == 0) {
        status = answer.type == MESSAGE_STATUS ? settle(root, ((struct status *)answer.body)->host,
                                                        address, &joining.key, err)
                                               : message_to_error(&answer, err);
        message_clear(&answer);
    }
    record_clear(&joining_schema, &joining);
    return status;
}

int joining_run(struct daemon *daemon, const char *token, int64_t slots, struct drover_error *err)
{
    struct invitation invitation;
    if (token_parse(token, &invitation, err) < 0)
        return -1;
    struct channel channel = channel_open(-1);
    const char *address = find_master(&daemon->loop, &invitation, &channel, err);
    int status = address ? ask_to_join(daemon->root, &channel, address, slots, err) : -1;
    channel_close(&channel);
    record_clear(&invitation_schema, &invitation);
    return status;
}
