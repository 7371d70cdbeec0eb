/*
 * Waiting for a job, by following its events. Both return the exit status, and delete the job if
 * the client's cancel_fd interrupts them.
 */
#ifndef DROVER_CLI_WAITING_H
#define DROVER_CLI_WAITING_H

#include "cli/cli.h"

/* Until every task has started. Says why, on standard error, if one never will. */
int wait_for_start(struct drover_client *client, int64_t job, const struct submission *submission,
                   bool verbose);
/* Until every task has ended, been deleted or gone into the error state, reporting on each. */
int wait_for_end(struct drover_client *client, int64_t job, const struct submission *submission);

#endif
