#include "drmaa/session.h"

#include <inttypes.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/random.h"
#include "drmaa/follower.h"

#define CONTACT_PREFIX "session="
#define NS_PER_MS 1000000

enum {
    MAX_CLIENTS = 16,
    PING_MS = 10000,
    BEFORE_NEWEST_EVENT = -1
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct drmaa_session *current;
static bool is_beginning; /* a thread is in drmaa_init */

void library_lock(void)
{
    pthread_mutex_lock(&lock);
}

void library_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

void library_wait(pthread_cond_t *condition, int64_t deadline)
{
    struct timespec moment = { deadline / MS_PER_SECOND, deadline % MS_PER_SECOND * NS_PER_MS };
    /* NOLINTBEGIN(bugprone-spuriously-wake-up-functions): callers loop */
    if (deadline == INT64_MAX)
        pthread_cond_wait(condition, &lock);
    else
        pthread_cond_clockwait(condition, &lock, CLOCK_MONOTONIC, &moment);
    /* NOLINTEND(bugprone-spuriously-wake-up-functions) */
}

int session_enter(struct drmaa_session **session, struct diagnosis out)
{
    library_lock();
    *session = current;
    int code = DRMAA_ERRNO_NO_ACTIVE_SESSION;
    if (current)
        code = follower_ensure(current, out);
    else
        diagnose(out, "%s", drmaa_strerror(code));
    if (*session && !code)
        (*session)->users++;
    else
        library_unlock();
    return code;
}

void session_leave(struct drmaa_session *session)
{
    if (--session->users == 0)
        pthread_cond_signal(&session->emptied);
    library_unlock();
}

struct drover_client *session_borrow_client(struct drmaa_session *session)
{
    while (session->borrowed_clients == MAX_CLIENTS)
        library_wait(&session->client_returned, INT64_MAX);
    session->borrowed_clients++;
    struct drover_client *client = NULL;
    if (session->idle_clients.count)
        client = session->idle_clients.items[--session->idle_clients.count];
    library_unlock();
    return client ? client : drover_client_create(session->root);
}

void session_return_client(struct drmaa_session *session, struct drover_client *client)
{
    library_lock();
    *ARRAY_PUSH(&session->idle_clients) = client;
    session->borrowed_clients--;
    pthread_cond_signal(&session->client_returned);
}

int session_call(struct drmaa_session *session, enum message_type type, const void *request,
                 enum message_type reply_type, void *replies, struct diagnosis out)
{
    struct drover_error err;
    struct drover_client *client = session_borrow_client(session);
    int status = client_call(client, type, request, reply_type, replies, &err);
    session_return_client(session, client);
    if (status == 0)
        return DRMAA_ERRNO_SUCCESS;
    if (err.code == DROVER_ERROR_NOT_FOUND) /* the cluster */
        return refuse_for(out, &err, DRMAA_ERRNO_DRM_COMMUNICATION_FAILURE);
    return refuse_for(out, &err,
                      err.code == DROVER_ERROR_DENIED ? DRMAA_ERRNO_AUTH_FAILURE
                                                      : DRMAA_ERRNO_INTERNAL_ERROR);
}

/* Gives the session no threads, as at its beginning and in a forked child. */
static void reset_threads(struct drmaa_session *session)
{
    session->users = 0;
    session->borrowed_clients = 0;
    session->follower_state = FOLLOWER_ABSENT;
    TAILQ_INIT(&session->waiters);
    pthread_cond_init(&session->client_returned, NULL);
    pthread_cond_init(&session->emptied, NULL);
}

static void close_connections(struct drmaa_session *session)
{
    ARRAY_EACH(client, &session->idle_clients)
        drover_client_destroy(*client);
    ARRAY_CLEAR(&session->idle_clients);
    close_fd(&session->cancel_fd);
}

/* The child goes on with a copy of the session, over connections of its own. */
static void adopt_in_child(void)
{
    is_beginning = false;
    if (current) {
        reset_threads(current);
        close_connections(current);
    }
    library_unlock();
}

static void handle_forks(void)
{
    pthread_atfork(library_lock, library_unlock, adopt_in_child);
}

static void destroy(struct drmaa_session *session)
{
    session->is_closing = true;
    follower_wake_all(session);
    while (session->users)
        library_wait(&session->emptied, INT64_MAX);
    follower_stop(session);
    close_connections(session);
    roster_clear(&session->roster);
    pthread_cond_destroy(&session->client_returned);
    pthread_cond_destroy(&session->emptied);
    free(session->root);
    free(session);
}

/* "session=ID.ORIGIN", perhaps with the end of the line that it was kept on. */
static int read_contact(const char *contact, struct drmaa_session *session, struct diagnosis out)
{
    struct texts parts = { 0 };
    if (text_starts_with(contact, CONTACT_PREFIX))
        texts_split(&parts, contact + strlen(CONTACT_PREFIX), ". \t\r\n");
    struct drover_error err;
    bool is_valid = parts.count == 2 &&
                    parse_integer(parts.items[0], 1, INT64_MAX, &session->id, &err) == 0 &&
                    parse_integer(parts.items[1], 0, INT64_MAX, &session->origin, &err) == 0;
    texts_clear(&parts);
    session->position = session->origin;
    if (is_valid)
        return DRMAA_ERRNO_SUCCESS;
    return REFUSE(
        out, DRMAA_ERRNO_INVALID_CONTACT_STRING,
        "\"%.80s\" is not what Drover's drmaa_get_contact gives; pass that, or NULL for a "
        "new session",
        contact);
}

/* Fails unless the master answers, and has had as many events as the contact string says. */
static int ping(struct drmaa_session *session, struct diagnosis out)
{
    ARRAY_OF(struct status) replies = { 0 };
    int code = session_call(session, MESSAGE_GET_STATUS, NULL, MESSAGE_STATUS, &replies, out);
    if (!code && replies.count && replies.items[0].last_event < session->origin)
        code = REFUSE(out, DRMAA_ERRNO_INVALID_CONTACT_STRING,
                      "the contact string is not from the cluster in %s", session->root);
    records_clear(&status_schema, &replies);
    return code;
}

static bool has_caught_up(struct drmaa_session *session, void *unused)
{
    (void)unused;
    return session->has_caught_up;
}

/* The follower would wait for ever for a master that is away, but drmaa_init should not. */
static int catch_up(struct drmaa_session *session, struct diagnosis out)
{
    int code;
    do {
        code = ping(session, out);
        if (!code)
            code = follower_ensure(session, out);
        if (!code)
            code = follower_await(session, (struct job_id){ 0 }, clock_monotonic() + PING_MS,
                                  has_caught_up, NULL, out);
    } while (code == DRMAA_ERRNO_EXIT_TIMEOUT);
    return code;
}

static int begin(const char *contact, struct diagnosis out)
{
    struct drmaa_session *session = xalloc(sizeof *session);
    session->root = cluster_root();
    session->id = random_id();
    session->position = BEFORE_NEWEST_EVENT;
    session->cancel_fd = -1;
    roster_init(&session->roster);
    reset_threads(session);
    int code = *contact ? read_contact(contact, session, out) : DRMAA_ERRNO_SUCCESS;
    if (!code)
        code = catch_up(session, out);
    if (code) {
        destroy(session);
        return code;
    }
    if (!*contact)
        session->origin = session->position;
    current = session;
    return DRMAA_ERRNO_SUCCESS;
}

int drmaa_init(const char *contact, char *diagnosis, size_t diagnosis_size)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, handle_forks);
    library_lock();
    int code = DRMAA_ERRNO_ALREADY_ACTIVE_SESSION;
    if (current || is_beginning) {
        diagnose(DIAGNOSIS, "%s", drmaa_strerror(code));
    } else {
        is_beginning = true;
        code = begin(text_or(contact, ""), DIAGNOSIS);
        is_beginning = false;
    }
    library_unlock();
    return code;
}

int drmaa_exit(char *diagnosis, size_t diagnosis_size)
{
    library_lock();
    struct drmaa_session *session = current;
    current = NULL;
    int code = session ? DRMAA_ERRNO_SUCCESS : DRMAA_ERRNO_NO_ACTIVE_SESSION;
    if (session)
        destroy(session);
    else
        diagnose(DIAGNOSIS, "%s", drmaa_strerror(code));
    library_unlock();
    return code;
}

int drmaa_get_contact(char *contact, size_t contact_size, char *diagnosis, size_t diagnosis_size)
{
    if (!contact)
        return REFUSE_NULL(DIAGNOSIS);
    struct label text = { "" };
    library_lock();
    if (current)
        text = label_format(CONTACT_PREFIX "%" PRId64 ".%" PRId64, current->id, current->origin);
    library_unlock();
    copy_out(contact, contact_size, text.text);
    return DRMAA_ERRNO_SUCCESS;
}
