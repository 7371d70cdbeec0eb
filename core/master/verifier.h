/*
 * The server's JSV. Submissions stand in line for it, and the one at the head is sent to the helper
 * drover-jsv. It stays there until its request has ended, so the JOB_ID that the script is told is
 * the one that the job gets, and a retry behind it finds its token.
 */
#ifndef DROVER_MASTER_VERIFIER_H
#define DROVER_MASTER_VERIFIER_H

#include "master/session.h"

/* One submission's way past the JSV. It starts zeroed, and does not move. */
struct screening {
    struct session *session; /* while it stands in line */
    enum {
        SCREENING_WAITS,
        SCREENING_ASKED,
        SCREENING_PASSED,
        SCREENING_FAILED
    } stage;
    struct drover_error *failure;
    TAILQ_ENTRY(screening) in_line;
};

/*
 * A slice of a session's SUBMIT. REQUEST_DONE means that there is no JSV, or that it has passed the
 * job; its corrections are then in the submission.
 */
int verifier_screen(struct screening *screening, struct session *session, struct drover_error *err);
/* Lets the next in line have its turn. */
void screening_clear(struct screening *screening);

/* Lets the helper go. Call it after closing the sessions. */
void verifier_stop(struct master *master);

#endif
