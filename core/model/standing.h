/*
 * How a task stands, as far as a condition can tell. It is one number, so that a task_map can hold
 * the standings of a whole array.
 */
#ifndef DROVER_MODEL_STANDING_H
#define DROVER_MODEL_STANDING_H

#include "model/run.h"

/* A standing is one of these, or what standing_from_result gives. */
enum phase {
    PHASE_PENDING, /* also in the error state, and after being requeued */
    PHASE_HELD,    /* by a user, an operator or the system */
    PHASE_RUNNING,
    PHASE_SUSPENDED,
    PHASE_DONE,   /* it exited with status 0 */
    PHASE_EXITED, /* with another status */
    PHASE_FAILED, /* it was killed or lost */
    PHASE_DELETED /* while it was waiting */
};

/* The standing of a task that has not ended. `flags` are of enum task_flag. */
int64_t standing_from_flags(int64_t flags);
/* The standing of a task that ended so. */
int64_t standing_from_result(const struct step_result *result);

enum phase standing_phase(int64_t standing);
/* If so, it never changes again. */
bool standing_has_ended(int64_t standing);
int64_t standing_exit_status(int64_t standing);
bool standing_post_failed(int64_t standing);
/* Words to follow "job 7", such as "is running". */
struct label standing_describe(int64_t standing);

#endif
