/* bsub -K and -I: waiting for a job, with LSF's notes on its progress. */
#ifndef DROVER_CLI_LSF_FOLLOWING_H
#define DROVER_CLI_LSF_FOLLOWING_H

#include "cli/cli.h"

enum follow_goal {
    UNTIL_START,
    UNTIL_END
};

/*
 * Returns the exit status, which at the end is that of the first task that failed. The job is
 * deleted if the client's cancel_fd interrupts the wait.
 */
int lsf_follow(struct drover_client *client, int64_t job, enum follow_goal goal);

#endif
