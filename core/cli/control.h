/* Controlling jobs, and saying what came of it in Grid Engine's words. */
#ifndef DROVER_CLI_CONTROL_H
#define DROVER_CLI_CONTROL_H

#include "cli/cli.h"

/* The gravest thing that went wrong, which each command turns into its own exit status. */
enum trouble {
    TROUBLE_NONE,
    TROUBLE_OTHER,
    TROUBLE_NOT_FOUND,
    TROUBLE_DENIED
};

/* Sends the request, and prints a line on standard output for each outcome. */
enum trouble control_jobs(struct drover_client *client, const struct job_control *control);
/* Reads letters of "uso" as enum task_flag. */
int control_parse_holds(const char *letters, int64_t *holds, struct drover_error *err);
/* The host in messages that start with "USER@HOST". */
struct label control_own_host(const struct drover_client *client);
/* Prints that a target matched no job. */
void control_report_missing(const struct target *target);

#endif
