/*
 * The acquiring state. Ready jobs of one project that ask for the same licences form a *demand*.
 * Once one of them has a place, the demand opens tickets at the broker. A granted ticket goes to
 * whichever of its jobs the scheduler starts first, so the policies' order holds, and the broker's
 * load follows the demands and not the backlog.
 */
#ifndef DROVER_MASTER_DEMANDS_H
#define DROVER_MASTER_DEMANDS_H

#include "master/state.h"

/* Counts a job's ready tasks in its demand, or no longer. Call it whenever those change. */
void demands_count_job(struct state *state, struct job *job, bool is_ready);

/* The backlog's `gate`, with the state as its context. */
backlog_gate demands_clear_job;
/* Takes the broker's answer to a ticket: what it grants, or NULL for "not yet". */
void demands_take_answer(struct state *state, int64_t id, const char *granted);

/*
 * Lets the broker work, before a pass. After a complete one, `demands_review` gives back what that
 * has not used, and asks for more. Each returns the milliseconds until it is due, or INT64_MAX.
 */
int64_t demands_work(struct state *state);
int64_t demands_review(struct state *state);
/* Whether a first answer is due in a moment. */
bool demands_await_answer(const struct state *state);

/* If the job waits for licences, appends why and returns true. */
bool demands_explain(const struct job *job, struct texts *reasons);

/* Frees what is left once all jobs have gone. */
void demands_clear(struct state *state);

#endif
