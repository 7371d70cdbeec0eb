#include "master/logs.h"

#include <sys/param.h>

#include "master/requests.h"
#include "wire/codec.h"

enum {
    ENTRIES_AT_ONCE = 500,
    /* After a restart, a DRMAA session searches at most so many events that it had passed. */
    EVENTS_BETWEEN_MARKS = 2048,
    TOPIC_EVERYTHING = 0,
};

/* The live followers of one topic: a job's id, a DRMAA session's negated, or TOPIC_EVERYTHING. */
struct audience {
    int64_t topic;
    LIST_HEAD(, follower) followers;
};

struct follower {
    struct errand errand;
    struct session *session;
    enum drover_store_log log;
    const struct log_query *query;
    int64_t position; /* the last entry sent or passed over */
    bool caught_up;
    struct audience *audience; /* while it is live */
    LIST_ENTRY(follower) in_audience;

    /* One read from the store, or what one commit has for it. */
    struct buffer frames;
    int64_t count;
    int status;
    struct drover_error error;
};

struct followers {
    ARRAY_MEMBERS(struct follower *);
};

static void join(struct follower *follower)
{
    struct map *audiences = &follower->session->master->audiences;
    const struct log_query *query = follower->query;
    int64_t topic = query->job ? query->job : -query->drmaa_session;
    follower->audience = map_get_id(audiences, topic);
    if (!follower->audience) {
        follower->audience = xalloc(sizeof *follower->audience);
        follower->audience->topic = topic;
        map_put_id(audiences, &follower->audience->topic, follower->audience);
    }
    LIST_INSERT_HEAD(&follower->audience->followers, follower, in_audience);
    turnstile_leave(follower->session);
}

void follower_leave(struct follower *follower)
{
    struct audience *audience = follower->audience;
    if (!audience)
        return;
    LIST_REMOVE(follower, in_audience);
    follower->audience = NULL;
    if (LIST_EMPTY(&audience->followers)) {
        map_remove_id(&follower->session->master->audiences, audience->topic);
        free(audience);
    }
}

/* Anyone can read a session's number, so another user's jobs do not count as part of it. */
static bool is_in_session(const struct follower *follower, const struct event *event)
{
    return event->drmaa_session == follower->query->drmaa_session &&
           text_equal(event->owner, follower->session->user.name);
}

static void add_mark(struct follower *follower)
{
    if (follower->query->wants_marks)
        message_encode(&follower->frames, MESSAGE_EVENT,
                       &(struct event){ .seq = follower->position, .type = EVENT_NONE });
}

static void send_frames(struct follower *follower)
{
    link_send_frames(follower->session->link, &follower->frames);
    buffer_clear(&follower->frames);
}

/* Adds the event to the follower's frames. Notes in `fed` those that had none before. */
static void feed(struct follower *follower, const struct event *event, struct followers *fed)
{
    if (event->seq <= follower->position ||
        (follower->query->drmaa_session && !is_in_session(follower, event)))
        return;
    if (follower->frames.size == 0 && session_is_behind(follower->session)) {
        follower->position = event->seq - 1;
        follower_leave(follower);
        session_wake(follower->session);
        return;
    }
    if (follower->frames.size == 0)
        *ARRAY_PUSH(fed) = follower;
    message_encode(&follower->frames, MESSAGE_EVENT, event);
    follower->position = event->seq;
}

static void feed_topic(const struct master *master, int64_t topic, const struct event *event,
                       struct followers *fed)
{
    const struct audience *audience = map_get_id(&master->audiences, topic);
    struct follower *follower = audience ? LIST_FIRST(&audience->followers) : NULL;
    for (struct follower *next; follower; follower = next) {
        next = LIST_NEXT(follower, in_audience);
        feed(follower, event, fed);
    }
}

static void mark_sessions(const struct master *master, int64_t seq)
{
    size_t position = 0;
    for (const struct audience *audience; (audience = map_next(&master->audiences, &position));) {
        struct follower *follower;
        LIST_FOREACH(follower, &audience->followers, in_audience) {
            if (!follower->query->drmaa_session || session_is_behind(follower->session))
                continue;
            follower->position = MAX(follower->position, seq);
            add_mark(follower);
            send_frames(follower);
        }
    }
}

void followers_notify(struct master *master, const struct events *events)
{
    struct followers fed = { 0 };
    bool is_mark_due = false;
    ARRAY_EACH(event, events) {
        feed_topic(master, TOPIC_EVERYTHING, event, &fed);
        if (event->job)
            feed_topic(master, event->job, event, &fed);
        if (event->drmaa_session)
            feed_topic(master, -event->drmaa_session, event, &fed);
        is_mark_due = is_mark_due || event->seq % EVENTS_BETWEEN_MARKS == 0;
    }
    ARRAY_EACH(follower, &fed)
        send_frames(*follower);
    ARRAY_CLEAR(&fed);
    if (is_mark_due)
        mark_sessions(master, journal_last_durable(master->journal, DROVER_LOG_EVENTS));
}

/* The store has no index by session. Returns 1 if the follower wants the entry, 0 or -1. */
static int wants_entry(const struct follower *follower, const void *data, size_t size,
                       struct drover_error *err)
{
    if (!follower->query->drmaa_session)
        return 1;
    struct event event;
    if (codec_decode(&event_schema, data, size, &event, err) < 0)
        return -1;
    bool is_wanted = is_in_session(follower, &event);
    record_clear(&event_schema, &event);
    return is_wanted;
}

static int add_entry(void *context, int64_t number, const void *data, size_t size,
                     struct drover_error *err)
{
    struct follower *follower = context;
    int is_wanted = wants_entry(follower, data, size, err);
    if (is_wanted < 0)
        return -1;
    if (is_wanted)
        message_encode_raw(&follower->frames,
                           follower->log == DROVER_LOG_EVENTS ? MESSAGE_EVENT : MESSAGE_ACCOUNTING,
                           data, size);
    follower->position = number;
    follower->count++;
    return 0;
}

static void read_entries(struct errand *errand, struct store *store)
{
    struct follower *follower = CONTAINER_OF(errand, struct follower, errand);
    follower->count = 0;
    struct drover_store_query query = { .log = follower->log,
                                        .after = follower->position,
                                        .job = follower->query->job,
                                        .limit = ENTRIES_AT_ONCE,
                                        .name = follower->query->name };
    follower->status = store_read_log(store, query, add_entry, follower, &follower->error);
}

/* No commit has come between the read and this, so going live here leaves no gap. */
static void send_entries(struct errand *errand, bool durable)
{
    struct follower *follower = CONTAINER_OF(errand, struct follower, errand);
    struct session *session = follower->session;
    if (durable && session->link) {
        follower->caught_up = follower->status == 0 && follower->count < ENTRIES_AT_ONCE;
        bool is_live = follower->caught_up && follower->query->follow;
        if (is_live)
            add_mark(follower);
        send_frames(follower);
        if (is_live)
            join(follower);
        else
            session_wake(session);
    }
    buffer_clear(&follower->frames);
    session_release(session);
}

static int read_log(struct session *session, const struct log_query *query,
                    enum drover_store_log log, struct drover_error *err)
{
    struct follower *follower = session->work;
    struct journal *journal = session->master->journal;
    if (query->job < 0 || query->drmaa_session < 0 || (query->job && query->drmaa_session))
        return INVALID(err, "the query names no valid job or DRMAA session");
    if (!follower->query) {
        int64_t from_end = journal_last_durable(journal, log) + MAX(query->after, -INT32_MAX);
        *follower =
            (struct follower){ .errand = { .read = read_entries, .done = send_entries },
                               .session = session,
                               .log = log,
                               .query = query,
                               .position = query->after < 0 ? MAX(from_end, 0) : query->after };
    }
    if (follower->status < 0)
        return FAIL(err, "%s", follower->error.message);
    if (follower->caught_up && !query->follow)
        return REQUEST_DONE;
    session_hold(session);
    journal_post(journal, &follower->errand);
    return REQUEST_WAITING;
}

static int read_history(struct session *session, void *request, struct drover_error *err)
{
    const struct log_query *query = request;
    if (query->follow || query->drmaa_session)
        return INVALID(err, "only events can be followed");
    return read_log(session, query, DROVER_LOG_HISTORY, err);
}

const struct request_handler read_history_handler = { .serve = read_history,
                                                      .work_size = sizeof(struct follower) };

static int read_events(struct session *session, void *request, struct drover_error *err)
{
    return read_log(session, request, DROVER_LOG_EVENTS, err);
}

const struct request_handler read_events_handler = { .serve = read_events,
                                                     .work_size = sizeof(struct follower) };
