/* Waiting for jobs to end. */
#ifndef DROVER_DRMAA_WAIT_H
#define DROVER_DRMAA_WAIT_H

#include "drmaa/session.h"

/* Waits until the roster has no unfinished task of the id; otherwise as follower_await. */
int wait_until_finished(struct drmaa_session *session, struct job_id id, int64_t deadline,
                        struct diagnosis out);

#endif
