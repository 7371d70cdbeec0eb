/* How the arguments of options are read: the `apply` functions of the table in options.c. */
#ifndef DROVER_LIBDROVER_OPTION_VALUES_H
#define DROVER_LIBDROVER_OPTION_VALUES_H

#include "libdrover/options.h"

typedef int option_apply(struct job_options *options, const struct option *option,
                         char *const *arguments, struct drover_error *err);

/* These store at the option's offset. */
option_apply option_flag, option_binary, option_yes_no, option_answer, option_text,
    option_text_or_none, option_count, option_priority, option_date, option_list, option_mail_to;
/* These know their own place. */
option_apply option_nothing, option_clear, option_hard, option_hold, option_name, option_directory,
    option_resources, option_queues, option_select, option_pe, option_spread, option_paths,
    option_tasks, option_rerun, option_shell, option_verification, option_mail_when,
    option_variables, option_add_context, option_set_context, option_delete_context,
    option_verifier, option_binding, option_mbind, option_checkpoint_when;

/* Adds "NAME[=VALUE],..." to a request's resources. A later value for a name wins. */
int resources_parse_list(const char *list, struct settings *resources, struct drover_error *err);

#endif
