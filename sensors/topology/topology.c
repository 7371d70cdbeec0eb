/* Sockets, cores, threads and NUMA nodes, from hwloc. */
#include <hwloc.h>
#include <stdbool.h>
#include <stdlib.h>

#include <drover/sensor.h>

#include "layout.h"

/* Read once: the machine does not change. */
static struct {
    int sockets;
    int cores;
    int threads;
    int numa_nodes;
    char *letters; /* "SCCSCC": S for a socket, C for a core, and T for each of several threads */
    char *node_list;
    char *core_list;
} machine;

static char *add_letters(char *end, hwloc_obj_t object, bool with_threads)
{
    if (object->type == HWLOC_OBJ_PACKAGE)
        *end++ = 'S';
    else if (object->type == HWLOC_OBJ_CORE)
        *end++ = 'C';
    else if (object->type == HWLOC_OBJ_PU && with_threads)
        *end++ = 'T';
    for (unsigned i = 0; i < object->arity; i++)
        end = add_letters(end, object->children[i], with_threads);
    return end;
}

static void describe(hwloc_topology_t topology)
{
    machine.sockets = hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_PACKAGE);
    machine.cores = hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_CORE);
    machine.threads = hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_PU);
    machine.numa_nodes = hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_NUMANODE);
    if (machine.sockets < 0 || machine.cores < 0 || machine.threads < 0)
        return;
    machine.node_list = layout_list_nodes(topology);
    machine.core_list = layout_list_cores(topology);
    machine.letters =
        calloc((size_t)machine.sockets + (size_t)machine.cores + (size_t)machine.threads + 1, 1);
    if (machine.letters)
        add_letters(machine.letters, hwloc_get_root_obj(topology), machine.threads > machine.cores);
}

static void read_machine(void)
{
    /* hwloc's own plugins only find devices, and would load some twenty libraries to do it. */
    setenv("HWLOC_PLUGINS_PATH", "/nonexistent", 0);
    hwloc_topology_t topology;
    if (hwloc_topology_init(&topology) < 0)
        return;
    hwloc_topology_set_flags(topology, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
    if (hwloc_topology_load(topology) == 0)
        describe(topology);
    hwloc_topology_destroy(topology);
}

static __attribute__((destructor)) void forget_machine(void)
{
    free(machine.letters);
    free(machine.node_list);
    free(machine.core_list);
}

static int sample(const struct drover_sensor_services *services, struct drover_report *report,
                  struct drover_error *err)
{
    if (!machine.letters)
        read_machine();
    if (!machine.letters || !machine.node_list || !machine.core_list)
        return services->core->fail(err, "hwloc cannot read this machine's topology");
    services->report_number(report, "m_socket", machine.sockets, DROVER_VALUE_FIXED);
    services->report_number(report, "m_core", machine.cores, DROVER_VALUE_FIXED);
    services->report_number(report, "m_thread", machine.threads, DROVER_VALUE_FIXED);
    services->report_number(report, "m_numa_nodes", machine.numa_nodes, DROVER_VALUE_FIXED);
    services->report_text(report, "m_topology", machine.letters, DROVER_VALUE_FIXED);
    services->report_text(report, "layout.nodes", machine.node_list, DROVER_VALUE_FIXED);
    services->report_text(report, "layout.cores", machine.core_list, DROVER_VALUE_FIXED);
    return 0;
}

DROVER_EXPORT const struct drover_sensor_ops drover_plugin = {
    .head = DROVER_PLUGIN_HEAD(struct drover_sensor_ops, DROVER_KIND_SENSOR, "topology"),
    .sample = sample,
};
