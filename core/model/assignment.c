#include "model/assignment.h"

#include <strings.h>

#include "model/binding.h"

#define RECORD struct granted_ids
SCHEMA(granted_ids, REQUIRED(1, resource), FIELD(2, ids));
#undef RECORD

#define RECORD struct node_share
SCHEMA(node_share, FIELD(1, node), FIELD(2, bytes));
#undef RECORD

#define RECORD struct assignment
SCHEMA(assignment, REQUIRED(1, host), CHOICE(2, binding_type, binding_type_words), FIELD(3, cores),
       FIELD(4, core_names), FIELD(5, core_cpus), FIELD(6, cpus),
       CHOICE(7, memory_binding, memory_binding_words), LIST(8, memory, node_share_schema),
       LIST(9, resource_map, granted_ids_schema), FIELD(10, denied_devices),
       INTERNAL(11, selects_gpus), INTERNAL(12, gpus), INTERNAL(13, confined_gpus));
#undef RECORD

const struct assignment *assignments_find(const struct assignments *assignments, const char *host)
{
    ARRAY_EACH(assignment, assignments)
        if (text_equal(assignment->host, host))
            return assignment;
    return NULL;
}

const struct texts *assignment_ids(const struct assignment *assignment, const char *resource)
{
    ARRAY_EACH(granted, &assignment->resource_map)
        if (strcasecmp(granted->resource, resource) == 0)
            return &granted->ids;
    return NULL;
}
