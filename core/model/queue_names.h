/* Which queue instances a list such as that of -q names: QUEUE, QUEUE@HOST and QUEUE@@GROUP. */
#ifndef DROVER_MODEL_QUEUE_NAMES_H
#define DROVER_MODEL_QUEUE_NAMES_H

#include "model/cluster.h"
#include "model/host_groups.h"

struct queue_name {
    char *queue;           /* a pattern; empty for any */
    char *host;            /* a pattern; NULL for any, and for a group */
    struct host_set group; /* the hosts of all groups that match */
    bool is_group;
};

struct queue_names {
    ARRAY_MEMBERS(struct queue_name);
};

/* The cluster outlives the result. */
struct queue_names queue_names_create(const struct cluster *cluster, const struct texts *patterns);
void queue_names_clear(struct queue_names *names);

/* An empty list names every instance. */
bool queue_names_include(const struct queue_names *names, const struct instance *instance);

#endif
