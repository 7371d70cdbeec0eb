#include "master/run_binding.h"

#include <drover/executor.h>

#include "model/binding.h"
#include "model/environment.h"

static enum drover_memory_policy policy_for(int64_t memory_binding)
{
    switch (memory_binding) {
    case MBIND_CORES:
        return DROVER_MEMORY_PREFERRED;
    case MBIND_STRICT:
    case MBIND_NLOCAL:
        return DROVER_MEMORY_STRICT;
    case MBIND_ROUND_ROBIN:
        return DROVER_MEMORY_INTERLEAVE;
    default:
        return DROVER_MEMORY_NONE;
    }
}

static void add_memory(struct start *start, const struct assignment *assignment)
{
    struct integers nodes = { 0 };
    ARRAY_EACH(share, &assignment->memory)
        *ARRAY_PUSH(&nodes) = share->node;
    start->memory_nodes = integers_join(&nodes, ",");
    start->memory_policy = policy_for(assignment->memory_binding);
    ARRAY_CLEAR(&nodes);
}

/* Frees the value. */
static void add_variable(struct texts *variables, const char *name, char *value)
{
    texts_adopt(variables, environment_entry(name, value));
    free(value);
}

static void add_variables(struct start *start, const struct assignment *assignment)
{
    if (assignment->cores.count)
        add_variable(&start->variables, BINDING_VARIABLE,
                     integers_join(&assignment->core_cpus, " "));
    ARRAY_EACH(granted, &assignment->resource_map) {
        char *name = xformat(IDS_VARIABLE_PREFIX "%s", granted->resource);
        add_variable(&start->variables, name, texts_join(&granted->ids, " "));
        free(name);
    }
    if (!assignment->selects_gpus)
        return;
    /* Left to itself, CUDA numbers the fastest device first. */
    add_variable(&start->variables, "CUDA_DEVICE_ORDER", xstrdup("PCI_BUS_ID"));
    add_variable(&start->variables, "CUDA_VISIBLE_DEVICES", texts_join(&assignment->gpus, ","));
    add_variable(&start->confined_variables, "CUDA_VISIBLE_DEVICES",
                 texts_join(&assignment->confined_gpus, ","));
}

void run_binding_add(struct start *start, const char *host)
{
    const struct assignment *assignment = assignments_find(&start->allocation.assignments, host);
    if (!assignment)
        return;
    start->cpus = integers_join(&assignment->cpus, ",");
    add_memory(start, assignment);
    ARRAY_EACH(path, &assignment->denied_devices)
        texts_add(&start->denied_devices, *path);
    add_variables(start, assignment);
}
