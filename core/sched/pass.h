/* A scheduling pass: the plan policy walks the jobs of the active shapes, best first. */
#ifndef DROVER_SCHED_PASS_H
#define DROVER_SCHED_PASS_H

#include "sched/backlog.h"

enum {
    PASS_MAX_RESERVATIONS = CONFIG_MAX_RESERVATION_DEPTH
};

/*
 * Starts one task of a job. It owns the allocation, makes it an occupant, and says whether the job
 * is still ready. It removes no job from the backlog.
 */
typedef void pass_start(void *context, struct drover_job *job, struct allocation *allocation);

/* Runs one slice of a pass. `backlog->wants_pass` stays set if there is more to do. */
void pass_run(struct backlog *backlog, int64_t now, pass_start *start, void *context);

/* Asks for a pass if the backlog's review_time has come. */
void pass_review(struct backlog *backlog, int64_t now);

/* The services behind `next`, `start` and `reserve` in drover/policy.h. */
const struct drover_job *pass_next(struct drover_pass *pass);
enum drover_start_result pass_try_start(struct drover_pass *pass);
bool pass_reserve(struct drover_pass *pass);

#endif
