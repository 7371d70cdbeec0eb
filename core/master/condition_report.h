/* Says in words which tests keep a condition from holding, and why. */
#ifndef DROVER_MASTER_CONDITION_REPORT_H
#define DROVER_MASTER_CONDITION_REPORT_H

#include "master/dependent.h"

/* Why the condition is false for a task, in one line. The caller frees the result. */
char *condition_report_cause(struct dependent *dependent, int64_t task) NEVER_NULL;
/* Appends what a job's tasks wait for: those in `tasks`, or all if that is empty. */
void condition_report_wait(const struct job *job, const struct task_range *tasks,
                           struct texts *reasons);
/*
 * A sentence if the condition of a job that has passed its checks can never be met, for any of its
 * tasks; otherwise NULL. The caller frees the result.
 */
char *condition_report_foresight(struct state *state, const struct job_record *record);

#endif
