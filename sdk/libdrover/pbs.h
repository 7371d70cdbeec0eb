/* Scripts that were written for PBS Pro or Torque. */
#ifndef DROVER_LIBDROVER_PBS_H
#define DROVER_LIBDROVER_PBS_H

#include "libdrover/mentions.h"

/*
 * Appends the options of qsub that a script's #PBS lines stand for. If there are such lines, the
 * command line's -l are PBS's too, and so are taken out of `words`.
 */
int pbs_read_script(struct mentions *mentions, struct mentions *words, struct catalog *catalog,
                    const char *script, const char *name, struct drover_error *err);

#endif
