/* Running a program for a hook, from a list of words that no shell reads. */
#ifndef DROVER_HOOK_COMMAND_H
#define DROVER_HOOK_COMMAND_H

#include "base/error.h"
#include "wire/host_messages.h"

enum {
    COMMAND_TIMED_OUT = 124,
    COMMAND_NOT_RUN = 127
};

struct command {
    struct texts words;
    const struct login *login; /* whose rights it gets; NULL for this process's own */
    int64_t deadline;          /* on the monotonic clock */
    int status;                /* as a shell reports it, or one of the above */
    struct buffer output;      /* the first MiB of both streams */
};

/* Waits for it, and kills its process group at the deadline. It fails only if it cannot fork. */
int command_run(struct command *command, struct drover_error *err);

#endif
