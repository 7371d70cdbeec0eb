/* What qrsh, qlogin and qsub -I do once they have read their options. */
#ifndef DROVER_CLI_QRSH_QRSH_H
#define DROVER_CLI_QRSH_QRSH_H

#include "cli/cli.h"
#include "cli/qrsh/session_plan.h"
#include "libdrover/options.h"

/* Runs an interactive job, or with -inherit a further step, and returns its exit status. */
int qrsh_run(struct drover_client *client, struct job_options *options);

/* Connects to an interactive job that has started, and returns its exit status. */
int qrsh_join(struct drover_client *client, int64_t job, const struct session_plan *plan);

#endif
