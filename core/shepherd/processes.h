/* Finds this process's descendants, by reading /proc. */
#ifndef DROVER_SHEPHERD_PROCESSES_H
#define DROVER_SHEPHERD_PROCESSES_H

#include <drover/executor.h>

#include "base/array.h"

typedef void process_visit(const struct drover_process *process, void *context);

/* Visits every living descendant, parents first. */
void processes_each(process_visit *visit, void *context);
/* The same, but for those in the sorted list `spared` and all below them. */
void processes_each_except(const struct integers *spared, process_visit *visit, void *context);

#endif
