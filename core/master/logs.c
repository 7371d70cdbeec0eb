#include "master/logs.h"

#include <sys/param.h>

#include "master/requests.h"

enum {
    ENTRIES_AT_ONCE = 500
};

struct follower {
    struct errand errand;
    struct session *session;
    enum drover_store_log log;
    int64_t job;
    const char *name; /* borrowed from the request */
    int64_t position; /* the last entry sent or passed over */
    bool begun;
    bool caught_up;
    bool is_live;
    LIST_ENTRY(follower) in_master;

    /* One read from the store. */
    struct buffer frames;
    int64_t count;
    int status;
    struct drover_error error;
};

void follower_leave(struct follower *follower)
{
    if (follower->is_live)
        LIST_REMOVE(follower, in_master);
    follower->is_live = false;
}

static void feed(struct follower *follower, const struct events *events)
{
    struct buffer frames = { 0 };
    ARRAY_EACH(event, events) {
        if (event->seq > follower->position && (!follower->job || follower->job == event->job))
            message_encode(&frames, MESSAGE_EVENT, event);
        follower->position = MAX(follower->position, event->seq);
    }
    if (frames.size)
        link_send_frames(follower->session->link, &frames);
    buffer_clear(&frames);
}

void followers_notify(struct master *master, const struct events *events)
{
    for (struct follower *follower = LIST_FIRST(&master->followers), *next; follower;
         follower = next) {
        next = LIST_NEXT(follower, in_master);
        if (session_is_behind(follower->session)) {
            follower_leave(follower);
            session_wake(follower->session);
        } else {
            feed(follower, events);
        }
    }
}

static int add_entry(void *context, int64_t number, const void *data, size_t size,
                     struct drover_error *err)
{
    (void)err;
    struct follower *follower = context;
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
                                        .job = follower->job,
                                        .limit = ENTRIES_AT_ONCE,
                                        .name = follower->name };
    follower->status = store_read_log(store, query, add_entry, follower, &follower->error);
}

/* No commit has come between the read and this, so going live here leaves no gap. */
static void send_entries(struct errand *errand, bool durable)
{
    struct follower *follower = CONTAINER_OF(errand, struct follower, errand);
    struct session *session = follower->session;
    const struct log_query *query = session->request.body;
    if (durable && session->link) {
        link_send_frames(session->link, &follower->frames);
        follower->caught_up = follower->status == 0 && follower->count < ENTRIES_AT_ONCE;
        follower->is_live = follower->caught_up && query->follow;
        if (follower->is_live)
            LIST_INSERT_HEAD(&session->master->followers, follower, in_master);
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
    if (!follower->begun) {
        int64_t from_end = journal_last_durable(journal, log) + MAX(query->after, -INT32_MAX);
        *follower = (struct follower){ .errand = { .read = read_entries, .done = send_entries },
                                       .session = session,
                                       .log = log,
                                       .job = query->job,
                                       .name = query->name,
                                       .position = query->after < 0 ? from_end : query->after,
                                       .begun = true };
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
    if (query->follow)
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
