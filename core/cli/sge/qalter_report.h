/* What qalter says it has done, in Grid Engine's words. */
#ifndef DROVER_CLI_SGE_QALTER_REPORT_H
#define DROVER_CLI_SGE_QALTER_REPORT_H

#include "cli/cli.h"
#include "libdrover/mentions.h"

/* Prints a line for each option that has been applied to a job. `before` is the job as it was. */
void qalter_report(struct drover_client *client, const struct job_detail *before,
                   const struct mentions *mentions, bool has_arguments);

#endif
