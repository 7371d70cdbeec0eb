/* Runs a shell command under a deadline, and keeps what it prints. */
#ifndef DROVER_FLEXLM_COMMAND_H
#define DROVER_FLEXLM_COMMAND_H

#include <drover/plugin.h>

enum {
    COMMAND_ERRORS_SIZE = 256
};

struct command_result {
    char *output; /* the caller frees it, also after a failure */
    int exit_status;
    char errors[COMMAND_ERRORS_SIZE]; /* the first line on its standard error */
};

/* Fails if it cannot be run, takes too long, prints too much or is killed. It leaves no process. */
int command_run(const struct drover_services *core, const char *command, double seconds,
                struct command_result *result, struct drover_error *err);

#endif
