/* What qsub, qrsh, qalter and qresub share. */
#ifndef DROVER_CLI_SUBMIT_H
#define DROVER_CLI_SUBMIT_H

#include "cli/cli.h"
#include "libdrover/options.h"

void submit_print_help(const char *usage, enum front_end front_end);
/* Complains of an error from compose_job, and returns Grid Engine's exit status for it. */
int submit_complain(const struct drover_error *err);
/* Whether -w asks only for a verdict. */
bool submit_only_verifies(int64_t verification);
/* Prints the verdict or the warnings that -w asks for. Returns the exit status. */
int submit_report_verification(int64_t verification, const struct receipt *receipt);
/* Submits a job, and reports any refusal or warning. Returns the exit status; `*job` may stay 0.
 * The options get the name and tasks that the job was accepted with. */
int submit_job(struct drover_client *client, struct job_options *options, int64_t *job);
/* "Your job 7 ("name") has been submitted". */
void submit_announce(int64_t job, const struct job_spec *spec, bool terse, FILE *out);
/* Deletes the job of a command that has been interrupted. Returns the exit status for that. */
int submit_withdraw(struct drover_client *client, int64_t job);

#endif
