#include "layout.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static hwloc_obj_t next_of(hwloc_topology_t topology, hwloc_obj_type_t type, hwloc_obj_t previous)
{
    return hwloc_get_next_obj_by_type(topology, type, previous);
}

/* A kernel without NUMA may give no size for its one node. */
static bool is_usable(hwloc_topology_t topology, hwloc_obj_t node)
{
    bool is_alone = hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_NUMANODE) == 1;
    return hwloc_bitmap_isset(hwloc_topology_get_allowed_nodeset(topology), node->os_index) &&
           (is_alone || node->attr->numanode.local_memory > 0);
}

static void write_nodes(FILE *out, hwloc_topology_t topology)
{
    for (hwloc_obj_t node = NULL; (node = next_of(topology, HWLOC_OBJ_NUMANODE, node));)
        if (is_usable(topology, node))
            fprintf(out, "%u:%" PRIu64 " ", node->os_index, node->attr->numanode.local_memory);
}

/* A core that has no memory of its own takes the nearest. NULL if there is none anywhere. */
static hwloc_obj_t node_of(hwloc_topology_t topology, hwloc_obj_t core)
{
    for (hwloc_obj_t around = core; around; around = around->parent)
        for (hwloc_obj_t node = NULL; (node = next_of(topology, HWLOC_OBJ_NUMANODE, node));)
            if (hwloc_bitmap_isset(around->nodeset, node->os_index) && is_usable(topology, node))
                return node;
    return NULL;
}

static void write_cpus(FILE *out, hwloc_topology_t topology, hwloc_obj_t core)
{
    const char *separator = "";
    for (int cpu = -1; (cpu = hwloc_bitmap_next(core->cpuset, cpu)) >= 0;) {
        if (hwloc_bitmap_isset(hwloc_topology_get_allowed_cpuset(topology), (unsigned)cpu)) {
            fprintf(out, "%s%d", separator, cpu);
            separator = ",";
        }
    }
}

static void write_cores(FILE *out, hwloc_topology_t topology)
{
    for (hwloc_obj_t core = NULL; (core = next_of(topology, HWLOC_OBJ_CORE, core));) {
        hwloc_obj_t socket = hwloc_get_ancestor_obj_by_type(topology, HWLOC_OBJ_PACKAGE, core);
        hwloc_obj_t node = node_of(topology, core);
        if (!node)
            return;
        fprintf(out, "%u:%u:", socket ? socket->logical_index : 0, node->os_index);
        write_cpus(out, topology, core);
        fputc(' ', out);
    }
}

static char *written_by(void (*writer)(FILE *, hwloc_topology_t), hwloc_topology_t topology)
{
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return NULL;
    writer(out, topology);
    if (fclose(out) == 0)
        return text;
    free(text);
    return NULL;
}

char *layout_list_nodes(hwloc_topology_t topology)
{
    return written_by(write_nodes, topology);
}

char *layout_list_cores(hwloc_topology_t topology)
{
    return written_by(write_cores, topology);
}
