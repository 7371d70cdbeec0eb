/*
 * The thread that keeps a session's roster up to date, and waiting for it. The caller of each
 * function holds the library's lock. Those that return int give a DRMAA code.
 */
#ifndef DROVER_DRMAA_FOLLOWER_H
#define DROVER_DRMAA_FOLLOWER_H

#include "drmaa/session.h"

/* Starts the thread unless it runs. It goes on from the session's position. */
int follower_ensure(struct drmaa_session *session, struct diagnosis out);
/* Ends the thread, if there is one. The lock is released meanwhile. */
void follower_stop(struct drmaa_session *session);

typedef bool awaited_test(struct drmaa_session *session, void *context);
/*
 * Waits until `is_over` holds, trying it again when a task ends that `id` stands for. It fails at
 * the deadline (as for library_wait), when the session closes, or if the follower has failed.
 */
int follower_await(struct drmaa_session *session, struct job_id id, int64_t deadline,
                   awaited_test *is_over, void *context, struct diagnosis out);
/* Makes every waiter try again. */
void follower_wake_all(struct drmaa_session *session);

#endif
