#include "drmaa/follower.h"

#include <errno.h>
#include <signal.h>
#include <sys/eventfd.h>

#include "base/clock.h"

/* Each has its own condition, so that one ending does not wake a thousand threads. */
struct waiter {
    struct job_id id;
    pthread_cond_t woken;
    TAILQ_ENTRY(waiter) in_session;
};

void follower_wake_all(struct drmaa_session *session)
{
    struct waiter *waiter;
    TAILQ_FOREACH(waiter, &session->waiters, in_session)
        pthread_cond_signal(&waiter->woken);
}

/* Of those that wait for any job, only the first is woken. It wakes the next as it leaves. */
static void wake_one_for_any(struct drmaa_session *session)
{
    struct waiter *waiter = TAILQ_FIRST(&session->waiters);
    while (waiter && waiter->id.job)
        waiter = TAILQ_NEXT(waiter, in_session);
    if (waiter)
        pthread_cond_signal(&waiter->woken);
}

static void wake_for(struct drmaa_session *session, const struct event *event)
{
    struct waiter *waiter;
    TAILQ_FOREACH(waiter, &session->waiters, in_session)
        if (waiter->id.job == event->job &&
            (!waiter->id.task || task_range_contains(&event->tasks, waiter->id.task)))
            pthread_cond_signal(&waiter->woken);
    wake_one_for_any(session);
}

static bool take_event(void *context, void *reply)
{
    struct drmaa_session *session = context;
    const struct event *event = reply;
    library_lock();
    session->position = event->seq;
    if (roster_apply(&session->roster, event))
        wake_for(session, event);
    if (event->type == EVENT_NONE && !session->has_caught_up) {
        session->has_caught_up = true;
        follower_wake_all(session);
    }
    library_unlock();
    return true;
}

static void *follow(void *context)
{
    struct drmaa_session *session = context;
    struct drover_client *client = drover_client_create(session->root);
    library_lock();
    client->cancel_fd = session->cancel_fd;
    struct log_query query = { .after = session->position,
                               .follow = true,
                               .drmaa_session = session->id,
                               .wants_marks = true };
    library_unlock();
    struct drover_error err = { DROVER_ERROR_FAILED, "the master sends no more events" };
    client_read_log(client, MESSAGE_READ_EVENTS, query, take_event, session, &err);
    drover_client_destroy(client);
    library_lock();
    session->failure = err;
    session->follower_state = FOLLOWER_ENDED;
    follower_wake_all(session);
    library_unlock();
    return NULL;
}

/* The program's signals are for its own threads. Returns 0, or an errno. */
static int start_thread(struct drmaa_session *session)
{
    if (session->cancel_fd < 0)
        session->cancel_fd = eventfd(0, EFD_CLOEXEC);
    if (session->cancel_fd < 0)
        return errno;
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int failure = pthread_create(&session->follower, NULL, follow, session);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return failure;
}

int follower_ensure(struct drmaa_session *session, struct diagnosis out)
{
    if (session->follower_state == FOLLOWER_RUNNING)
        return DRMAA_ERRNO_SUCCESS;
    if (session->follower_state == FOLLOWER_ENDED)
        pthread_join(session->follower, NULL);
    int failure = start_thread(session);
    session->follower_state = failure ? FOLLOWER_ABSENT : FOLLOWER_RUNNING;
    if (!failure)
        return DRMAA_ERRNO_SUCCESS;
    error_set(&session->failure, DROVER_ERROR_FAILED, "cannot start a thread to follow events: %s",
              strerror(failure));
    return refuse_for(out, &session->failure, DRMAA_ERRNO_INTERNAL_ERROR);
}

void follower_stop(struct drmaa_session *session)
{
    if (session->follower_state == FOLLOWER_ABSENT)
        return;
    eventfd_write(session->cancel_fd, 1);
    library_unlock();
    pthread_join(session->follower, NULL);
    library_lock();
}

static int check_wait(const struct drmaa_session *session, int64_t deadline, struct diagnosis out)
{
    if (session->is_closing)
        return REFUSE(out, DRMAA_ERRNO_NO_ACTIVE_SESSION, "another thread has ended the session");
    if (session->follower_state != FOLLOWER_RUNNING)
        return refuse_for(out, &session->failure, DRMAA_ERRNO_DRM_COMMUNICATION_FAILURE);
    if (clock_monotonic() >= deadline)
        return REFUSE(out, DRMAA_ERRNO_EXIT_TIMEOUT, "%s",
                      drmaa_strerror(DRMAA_ERRNO_EXIT_TIMEOUT));
    return DRMAA_ERRNO_SUCCESS;
}

int follower_await(struct drmaa_session *session, struct job_id id, int64_t deadline,
                   awaited_test *is_over, void *context, struct diagnosis out)
{
    struct waiter waiter = { .id = id, .woken = PTHREAD_COND_INITIALIZER };
    TAILQ_INSERT_TAIL(&session->waiters, &waiter, in_session);
    int code = DRMAA_ERRNO_SUCCESS;
    while (!is_over(session, context) && !(code = check_wait(session, deadline, out)))
        library_wait(&waiter.woken, deadline);
    TAILQ_REMOVE(&session->waiters, &waiter, in_session);
    pthread_cond_destroy(&waiter.woken);
    if (!id.job)
        wake_one_for_any(session);
    return code;
}
