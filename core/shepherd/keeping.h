/* KEEP_ACTIVE: saves a run's files in kept/JOB.TASK.RUN, for whoever has to find out what failed.
 */
#ifndef DROVER_SHEPHERD_KEEPING_H
#define DROVER_SHEPHERD_KEEPING_H

#include "shepherd/shepherd.h"

/* Does so if the host's setting asks for it. The run's temporary directory may move there. */
void keeping_save(struct shepherd *shepherd);

#endif
