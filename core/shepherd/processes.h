/* Finds a job's processes, by reading /proc. */
#ifndef DROVER_SHEPHERD_PROCESSES_H
#define DROVER_SHEPHERD_PROCESSES_H

#include <drover/executor.h>

#include "base/array.h"

typedef void process_visit(const struct drover_process *process, void *context);

/* Visits every living descendant, parents first. */
void processes_each(process_visit *visit, void *context);
/* Visits every process whose environment holds `entry`, "NAME=VALUE", and all below those. */
void processes_each_marked(const char *entry, process_visit *visit, void *context);
/* As processes_each, but for those in the sorted list `spared` and all below them. */
void processes_each_except(const struct integers *spared, process_visit *visit, void *context);

struct stragglers {
    bool any;                /* some descendant is not stopped */
    struct integers vforked; /* those for whose exec a parent waits, and meanwhile cannot stop */
};

/* The caller clears `vforked`. */
struct stragglers processes_find_stragglers(void);

#endif
