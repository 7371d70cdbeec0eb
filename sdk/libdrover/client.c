#include "libdrover/client.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/paths.h"
#include "wire/socket.h"

enum {
    DEFAULT_PATIENCE_SECONDS = 10,
    MAX_PATIENCE_SECONDS = 60,
    /* The master remembers a submission's token for longer than this. */
    RESUBMISSION_MS = 100000,
    SILENCE_MS = 60000,
    PROBE_SILENCE_MS = 10000,
    FIRST_PAUSE_MS = 2,
    LONGEST_PAUSE_MS = 100,
};

struct call {
    enum message_type type;
    const void *request;
    enum message_type reply_type;
    reply_visit *visit;
    void (*restart)(void *context); /* optional: forgets the replies of an attempt that failed */
    void *context;
    /* Silence is normal, and the master is waited for as long as its cluster exists. */
    bool endless;
    bool was_cut_off; /* an attempt was sent, and got no answer */
    bool progressed;
};

struct drover_client *drover_client_create(const char *root)
{
    int64_t seconds = DEFAULT_PATIENCE_SECONDS;
    struct drover_error ignored;
    parse_integer(text_or(getenv("DROVER_WAIT"), ""), 0, INT64_MAX, &seconds, &ignored);
    struct drover_client *client = xalloc(sizeof *client);
    client->root = root ? path_absolute(root) : cluster_root();
    client->channel = channel_open(-1);
    client->patience = MIN(seconds, MAX_PATIENCE_SECONDS) * MS_PER_SECOND;
    client->cancel_fd = -1;
    return client;
}

void drover_client_destroy(struct drover_client *client)
{
    if (!client)
        return;
    channel_close(&client->channel);
    free(client->root);
    free(client);
}

static int connect_to(const char *root, const char *socket_name, struct channel *channel,
                      struct drover_error *err)
{
    char *path = path_join(root, socket_name);
    *channel = channel_open(socket_connect(path));
    int cause = errno;
    free(path);
    if (channel->fd >= 0)
        return 0;
    if (cause == EACCES)
        return DENIED(err, "you may not use the cluster in %s: %s", root, strerror(cause));
    char *host = cluster_host_name(root, err);
    if (!host)
        return -1;
    free(host);
    return FAIL_AS(err, DROVER_ERROR_UNREACHABLE, "%s",
                   cause == ENOENT || cause == ECONNREFUSED ? "it is not running"
                                                            : strerror(cause));
}

/* One attempt. The connection is closed unless it is ready for another request. */
static int converse(struct channel *channel, struct call *call, int silence,
                    struct drover_error *err)
{
    message_encode(&channel->out, call->type, call->request);
    if (channel_unsent(channel) > MESSAGE_MAX_SIZE) {
        channel_close(channel);
        return INVALID(err, "the request is over the limit of %s",
                       format_memory(MESSAGE_MAX_SIZE, 0).text);
    }
    struct message message;
    while (channel_receive(channel, silence, &message, err) == 0) {
        if (message.type == MESSAGE_DONE || message.type == MESSAGE_FAILED) {
            int status = message.type == MESSAGE_DONE ? 0 : message_to_error(&message, err);
            message_clear(&message);
            /* That comes from an execd in place of the master, and ends the connection. */
            if (status < 0 && err->code == DROVER_ERROR_UNREACHABLE)
                channel_close(channel);
            return status;
        }
        bool go_on = message.type != call->reply_type || call->visit(call->context, message.body);
        message_clear(&message);
        call->progressed = !call->restart;
        if (!go_on) {
            channel_close(channel);
            return 0;
        }
    }
    channel_close(channel);
    call->was_cut_off = true;
    return -1;
}

static int attempt(struct drover_client *client, struct call *call, struct drover_error *err)
{
    if (client->channel.fd < 0 &&
        connect_to(client->root, PATH_MASTER_SOCKET, &client->channel, err) < 0)
        return -1;
    client->channel.cancel_fd = client->cancel_fd;
    return converse(&client->channel, call, call->endless ? WAIT_FOREVER : SILENCE_MS, err);
}

static bool is_in_doubt(const struct call *call)
{
    return call->was_cut_off && call->type == MESSAGE_SUBMIT;
}

/* Scripts look for the word "qmaster" to tell an outage from a job that is gone. */
static int give_up(const struct drover_client *client, const struct call *call,
                   struct drover_error *err)
{
    if (err->code == DROVER_ERROR_UNREACHABLE)
        error_add_context(err, "unable to contact the qmaster of %s", client->root);
    return FAIL_AS(
        err, err->code, "%s; %s", err->message,
        is_in_doubt(call)
            ? "the job may have been accepted and may yet run, so look for it with qstat "
              "before submitting it again"
            : "see \"drover status\"");
}

static int perform(struct drover_client *client, struct call *call, struct drover_error *err)
{
    int64_t began = clock_since_boot();
    int64_t deadline = 0;
    /* The master's own, which says more than a lost connection. */
    struct drover_error excuse = { 0 };
    for (int pause = FIRST_PAUSE_MS; attempt(client, call, err) < 0;
         pause = MIN(2 * pause, LONGEST_PAUSE_MS)) {
        if (err->code != DROVER_ERROR_UNREACHABLE && err->code != DROVER_ERROR_AGAIN)
            return -1;
        if (!deadline || call->progressed)
            deadline = clock_monotonic() + client->patience;
        call->progressed = false;
        if (err->code == DROVER_ERROR_AGAIN)
            excuse = *err;
        if (!call->endless && clock_monotonic() >= deadline) {
            *err = excuse.code ? excuse : *err;
            return give_up(client, call, err);
        }
        if (call->restart)
            call->restart(call->context);
        if (poll(&(struct pollfd){ .fd = client->cancel_fd, .events = POLLIN }, 1, pause) > 0)
            return FAIL_AS(err, DROVER_ERROR_CANCELLED, "interrupted");
        /* A process that was stopped, or whose machine slept, can be far past its deadline. */
        if (is_in_doubt(call) && clock_since_boot() - began > RESUBMISSION_MS)
            return give_up(client, call, err);
    }
    return 0;
}

struct collection {
    const struct schema *schema;
    void *replies;
};

static bool collect(void *context, void *reply)
{
    const struct collection *collection = context;
    memcpy(records_push(collection->schema, collection->replies), reply, collection->schema->size);
    memset(reply, 0, collection->schema->size);
    return true;
}

static void discard(void *context)
{
    const struct collection *collection = context;
    records_clear(collection->schema, collection->replies);
}

static struct call collecting_call(enum message_type type, const void *request,
                                   enum message_type reply_type, struct collection *collection)
{
    collection->schema = message_schema(reply_type);
    return (struct call){ .type = type,
                          .request = request,
                          .reply_type = reply_type,
                          .visit = collect,
                          .restart = discard,
                          .context = collection };
}

int client_call(struct drover_client *client, enum message_type type, const void *request,
                enum message_type reply_type, void *replies, struct drover_error *err)
{
    struct collection collection = { .replies = replies };
    struct call call = collecting_call(type, request, reply_type, &collection);
    return perform(client, &call, err);
}

static int take_only_reply(int status, const struct schema *schema, struct any_array *replies,
                           void *reply, struct drover_error *err)
{
    memset(reply, 0, schema->size);
    if (status == 0 && replies->count != 1)
        status = FAIL(err, "the daemon gave %zu answers instead of one", replies->count);
    if (status == 0)
        record_copy(schema, reply, replies->items);
    records_clear(schema, replies);
    return status;
}

int client_ask(struct drover_client *client, enum message_type type, const void *request,
               enum message_type reply_type, void *reply, struct drover_error *err)
{
    struct any_array replies = { 0 };
    int status = client_call(client, type, request, reply_type, &replies, err);
    return take_only_reply(status, message_schema(reply_type), &replies, reply, err);
}

int client_await(struct drover_client *client, enum message_type type, const void *request,
                 enum message_type reply_type, void *reply, struct drover_error *err)
{
    struct any_array replies = { 0 };
    struct collection collection = { .replies = &replies };
    struct call call = collecting_call(type, request, reply_type, &collection);
    call.endless = true;
    return take_only_reply(perform(client, &call, err), collection.schema, &replies, reply, err);
}

int client_tell(struct drover_client *client, enum message_type type, const void *request,
                struct drover_error *err)
{
    struct any_array none = { 0 };
    return client_call(client, type, request, MESSAGE_DONE, &none, err);
}

int client_stream(struct drover_client *client, enum message_type type, const void *request,
                  enum message_type reply_type, reply_visit *visit, void (*restart)(void *context),
                  void *context, struct drover_error *err)
{
    struct call call = { .type = type,
                         .request = request,
                         .reply_type = reply_type,
                         .visit = visit,
                         .restart = restart,
                         .context = context };
    return perform(client, &call, err);
}

struct log_reader {
    struct log_query query;
    bool is_events;
    bool passes_marks;
    reply_visit *visit;
    void *context;
};

static bool advance(void *context, void *entry)
{
    struct log_reader *reader = context;
    reader->query.after =
        reader->is_events ? ((struct event *)entry)->seq : ((struct accounting *)entry)->number;
    bool is_mark = reader->is_events && ((struct event *)entry)->type == EVENT_NONE;
    if (is_mark && !reader->passes_marks)
        return true;
    return reader->visit(reader->context, entry);
}

int client_read_log(struct drover_client *client, enum message_type type, struct log_query query,
                    reply_visit *visit, void *context, struct drover_error *err)
{
    struct log_reader reader = { query, type == MESSAGE_READ_EVENTS, query.wants_marks, visit,
                                 context };
    /* Until a mark gives it a number, "the last N" would mean other events after a restart. */
    reader.query.wants_marks = query.wants_marks || query.after < 0;
    struct call call = { .type = type,
                         .request = &reader.query,
                         .reply_type = reader.is_events ? MESSAGE_EVENT : MESSAGE_ACCOUNTING,
                         .visit = advance,
                         .context = &reader,
                         .endless = query.follow };
    return perform(client, &call, err);
}

int client_probe(const char *root, const char *socket_name, struct status *status,
                 struct drover_error *err)
{
    struct any_array replies = { 0 };
    struct collection collection = { .replies = &replies };
    struct call call = collecting_call(MESSAGE_GET_STATUS, NULL, MESSAGE_STATUS, &collection);
    struct channel channel;
    int result = connect_to(root, socket_name, &channel, err);
    if (result == 0)
        result = converse(&channel, &call, PROBE_SILENCE_MS, err);
    channel_close(&channel);
    return take_only_reply(result, &status_schema, &replies, status, err);
}
