/*
 * The particular cores, NUMA memory and ids that a run has on one host. It says all that the host
 * must be told, since a master that has just started knows nothing of the host's hardware.
 */
#ifndef DROVER_MODEL_ASSIGNMENT_H
#define DROVER_MODEL_ASSIGNMENT_H

#include "base/record.h"

/* How a job learns of its cores and ids. The resource's name follows the prefix. */
#define BINDING_VARIABLE "SGE_BINDING"
#define IDS_VARIABLE_PREFIX "SGE_HGR_"

/* What a run has of one RSMAP. A shared id may be there more than once. */
struct granted_ids {
    char *resource;
    struct texts ids;
};

struct node_share {
    int64_t node; /* the kernel's number */
    int64_t bytes;
};

struct assignment {
    char *host;

    /* From -binding. No other run has these cores. */
    int64_t binding_type;      /* enum binding_type */
    struct integers cores;     /* counted through all sockets */
    char *core_names;          /* "0,0:0,1", by socket and core */
    struct integers core_cpus; /* their processors, by the kernel's numbers */

    struct integers cpus;   /* the processors that it is confined to; none for all */
    int64_t memory_binding; /* enum memory_binding */
    ARRAY_OF(struct node_share) memory;

    ARRAY_OF(struct granted_ids) resource_map;
    struct texts denied_devices;
    bool selects_gpus;          /* CUDA is to see only the following, even if there are none */
    struct texts gpus;          /* as CUDA names them */
    struct texts confined_gpus; /* and as it does where the denied devices cannot be opened */
};

struct assignments {
    ARRAY_MEMBERS(struct assignment);
};

extern const struct schema assignment_schema;

/* The one for a host, or NULL. */
const struct assignment *assignments_find(const struct assignments *assignments, const char *host);
/* Its ids of a resource, or NULL. */
const struct texts *assignment_ids(const struct assignment *assignment, const char *resource);

#endif
