/* A batch job's output, from whichever host has it. */
#ifndef DROVER_CLI_JOB_OUTPUT_H
#define DROVER_CLI_JOB_OUTPUT_H

#include "cli/cli.h"

/*
 * Copies it to standard output and error. `task` is 0 for a job that is no array. If it `follows`,
 * it waits for the job to start, and goes on until that has ended.
 */
int job_output_show(struct drover_client *client, int64_t job, int64_t task, bool follows,
                    struct drover_error *err);

#endif
