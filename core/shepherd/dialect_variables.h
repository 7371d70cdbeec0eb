/* The variables that a job written for LSF or PBS expects. */
#ifndef DROVER_SHEPHERD_DIALECT_VARIABLES_H
#define DROVER_SHEPHERD_DIALECT_VARIABLES_H

#include "shepherd/shepherd.h"

/* Sets them. Any other job gets none. */
void dialect_set_variables(const struct shepherd *shepherd, struct texts *environment);
/* Writes the node file that they name, in $TMPDIR. Call it with the owner's rights. */
int dialect_write_nodes(const struct shepherd *shepherd, struct drover_error *err);

#endif
