/* The resources of #PBS -l. PBS counts them for a job or a node, and Drover for each slot. */
#ifndef DROVER_LIBDROVER_PBS_RESOURCES_H
#define DROVER_LIBDROVER_PBS_RESOURCES_H

#include "libdrover/mentions.h"

/* NAME[=VALUE] as it was written. */
struct pbs_resource {
    char *name;
    char *value;
    char *place; /* "FILE:LINE", or NULL */
};

struct pbs_resources {
    ARRAY_MEMBERS(struct pbs_resource);
};

/* Adds the items of a list. A later value for a name wins. */
int pbs_resources_add(struct pbs_resources *resources, const char *list, const char *place,
                      struct drover_error *err);
/*
 * Appends the options of qsub that they stand for in a job for `queues`, or for any queue if there
 * are none. Sets how many slots a line of the node file stands for.
 */
int pbs_resources_mention(const struct pbs_resources *resources, struct catalog *catalog,
                          const struct texts *queues, struct mentions *mentions,
                          int64_t *slots_per_rank, struct drover_error *err);
void pbs_resources_clear(struct pbs_resources *resources);

#endif
