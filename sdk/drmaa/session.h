/*
 * The process's one session. A thread of its own follows the events of its jobs over one
 * connection, however many threads wait. One lock guards all of it.
 *
 * Functions that return int give a DRMAA code.
 */
#ifndef DROVER_DRMAA_SESSION_H
#define DROVER_DRMAA_SESSION_H

#include <pthread.h>

#include "drmaa/roster.h"
#include "libdrover/client.h"

enum follower_state {
    FOLLOWER_ABSENT,
    FOLLOWER_RUNNING,
    FOLLOWER_ENDED /* and not joined yet */
};

struct drmaa_session {
    char *root;
    int64_t id;
    int64_t origin; /* the last event before it first began */
    struct roster roster;
    size_t users;    /* threads that have entered */
    bool is_closing; /* so they should leave */

    /* See follower.h. */
    enum follower_state follower_state;
    pthread_t follower;
    int cancel_fd;
    int64_t position; /* the last event that the roster reflects; -1 in a new session */
    bool has_caught_up;
    struct drover_error failure; /* why the follower ended */
    TAILQ_HEAD(, waiter) waiters;

    ARRAY_OF(struct drover_client *) idle_clients;
    size_t borrowed_clients;
    pthread_cond_t client_returned;
    pthread_cond_t emptied; /* of users */
};

void library_lock(void);
void library_unlock(void);
/* Waits, unlocked, until a signal or a moment of clock_monotonic; INT64_MAX for no limit. */
void library_wait(pthread_cond_t *condition, int64_t deadline);

/* On success it has taken the lock, and the session lasts until session_leave releases that. */
int session_enter(struct drmaa_session **session, struct diagnosis out);
void session_leave(struct drmaa_session *session);

/* Releases the lock, and gives a connection for requests. Returning that takes the lock again. */
struct drover_client *session_borrow_client(struct drmaa_session *session) NEVER_NULL;
void session_return_client(struct drmaa_session *session, struct drover_client *client);
/* client_call, between those two. */
int session_call(struct drmaa_session *session, enum message_type type, const void *request,
                 enum message_type reply_type, void *replies, struct diagnosis out);

#endif
