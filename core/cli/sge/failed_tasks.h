/* qsub -failed: a new job that runs only the tasks that failed in an earlier one. */
#ifndef DROVER_CLI_SGE_FAILED_TASKS_H
#define DROVER_CLI_SGE_FAILED_TASKS_H

#include "cli/cli.h"

/* The job that an id stands for; or for a name, the caller's newest job of that name. */
int failed_tasks_find_job(struct drover_client *client, const char *word, int64_t *job,
                          struct drover_error *err);
/*
 * Gives a submission the range of the job `spec.failed_in`, and chooses the tasks that failed there
 * or were deleted. It fails if that job is still live, had another range or other indexes, is an
 * array of bsub's, or had no such task.
 */
int failed_tasks_choose(struct drover_client *client, struct submission *submission,
                        struct drover_error *err);

#endif
