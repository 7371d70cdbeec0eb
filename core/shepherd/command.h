/* Which program a step runs, and with which arguments. */
#ifndef DROVER_SHEPHERD_COMMAND_H
#define DROVER_SHEPHERD_COMMAND_H

#include "shepherd/shepherd.h"

struct command {
    char *program;    /* looked for on the job's PATH */
    const char *role; /* what it is to the job, for a message */
    struct texts arguments;
};

/* `attachment` is NULL for a batch job. The result lives until the process runs it. */
struct command command_for_step(const struct shepherd *shepherd,
                                const struct attachment *attachment);

#endif
