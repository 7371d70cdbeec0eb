/* The `apply` functions of the table in options.c. Those of the request are in request.c. */
#ifndef DROVER_CLI_LSF_OPTION_VALUES_H
#define DROVER_CLI_LSF_OPTION_VALUES_H

#include "cli/lsf/options.h"

typedef int lsf_apply(struct draft *draft, const char *value, struct drover_error *err);

lsf_apply lsf_append_stderr, lsf_append_stdout, lsf_begin_time, lsf_condition, lsf_directory,
    lsf_environment, lsf_group, lsf_hold, lsf_interactive, lsf_job_group, lsf_login_shell,
    lsf_mail_at_end, lsf_mail_at_start, lsf_mail_to, lsf_name, lsf_no_rerun, lsf_overwrite_stderr,
    lsf_overwrite_stdout, lsf_post_command, lsf_pre_command, lsf_project, lsf_rerun,
    lsf_reservation, lsf_stdin, lsf_terminal, lsf_wait, lsf_x11;

/* Gives a job the name that bjobs shows, and a valid one like it. */
void lsf_set_title(struct job_spec *spec, const char *title);

#endif
