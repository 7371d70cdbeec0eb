/* Which program a step runs, and with which arguments. */
#ifndef DROVER_SHEPHERD_COMMAND_H
#define DROVER_SHEPHERD_COMMAND_H

#include "shepherd/shepherd.h"

struct command {
    char *program;    /* looked for on the job's PATH */
    const char *role; /* what it is to the job, for a message */
    struct texts arguments;
    bool is_sites; /* so it is not the job's fault if it cannot be run */
};

/* Each result lives until the process runs it. */

/* `attachment` is NULL for a batch job. Adds a starter method's variables to `environment`. */
struct command command_for_step(const struct shepherd *shepherd,
                                const struct attachment *attachment, struct texts *environment);
struct command command_for_procedure(const struct shepherd *shepherd,
                                     const struct procedure *procedure);

/* The words that a job with a command runs, for a starter hook to change. */
struct texts command_of_job(const struct shepherd *shepherd);

#endif
