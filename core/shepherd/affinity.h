/* Binds the calling process, and so all that it starts, to processors and memory. */
#ifndef DROVER_SHEPHERD_AFFINITY_H
#define DROVER_SHEPHERD_AFFINITY_H

#include <drover/executor.h>

#include "base/error.h"

/* `cpus` is a list such as "0-3,8". NULL or an empty one changes nothing. */
int affinity_set_cpus(const char *cpus, struct drover_error *err);
/* `nodes` is such a list too. A kernel without NUMA has nothing to choose, and that is no error. */
int affinity_set_memory(const char *nodes, enum drover_memory_policy policy,
                        struct drover_error *err);

#endif
