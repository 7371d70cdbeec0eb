/* Jobs that wait for other jobs (-hold_jid), and tasks that wait for their twins (-hold_jid_ad). */
#ifndef DROVER_MASTER_DEPENDENCIES_H
#define DROVER_MASTER_DEPENDENCIES_H

#include "master/state.h"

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
