/* Jobs that wait for other jobs (-hold_jid), and tasks that wait for their twins (-hold_jid_ad). */
#ifndef DROVER_MASTER_DEPENDENCIES_H
#define DROVER_MASTER_DEPENDENCIES_H

#include "master/state.h"

/*
 * Turns the ids and names in `record->spec` into the live jobs that they stand for now. Names count
 * only among the owner's jobs, and what matches nothing is met already. A list that is the same in
 * `old`, the job before an alteration, keeps the meaning that it had.
 */
int dependencies_resolve(const struct state *state, struct job_record *record,
                         const struct job_record *old, struct drover_error *err);
/* Appends those of the jobs that have not finished. */
void dependencies_keep_live(const struct state *state, const struct integers *ids,
                            struct integers *live);

/* Enters a job in its predecessors' lists, or takes it out of them. */
void dependencies_link(struct state *state, struct job *job, const struct job_record *record);
void dependencies_unlink(struct state *state, struct job *job, const struct job_record *record);

/* Sets TASK_HOLD_ARRAY on exactly those waiting tasks between two numbers that must still wait. */
void dependencies_hold_tasks(struct state *state, struct job *job, int64_t first, int64_t last);
/* Releases whatever waited for these tasks, which are gone. */
void dependencies_tasks_ended(struct state *state, const struct job *job,
                              const struct task_range *tasks);
/* Releases whatever waited for this job, which is gone. */
void dependencies_job_finished(struct state *state, const struct job *job);

#endif
