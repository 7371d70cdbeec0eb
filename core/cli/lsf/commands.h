/* LSF's commands. */
#ifndef DROVER_CLI_LSF_COMMANDS_H
#define DROVER_CLI_LSF_COMMANDS_H

#include "cli/cli.h"

/* The command of that name, or NULL. */
command_main *lsf_find_command(const char *name);

#endif
