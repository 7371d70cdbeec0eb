/*
 * Sees a suspension by SIGSTOP through. A process amid a vfork, as a shell is whenever it starts a
 * command, cannot stop before its child's exec. If that child has been stopped first, it is let go
 * as far as the exec. The shepherd looks at growing intervals, until all are still.
 */
#ifndef DROVER_SHEPHERD_SETTLING_H
#define DROVER_SHEPHERD_SETTLING_H

#include "shepherd/shepherd.h"

/* Follows the executor's `suspend`. */
void settling_begin(struct shepherd *shepherd);
/* Looks again if that is due, and the run is still suspended. */
void settling_check(struct shepherd *shepherd, int64_t now);

#endif
