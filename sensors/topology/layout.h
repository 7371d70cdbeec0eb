/* The cores and NUMA nodes in the detail that the master needs to give them out. */
#ifndef DROVER_SENSORS_TOPOLOGY_LAYOUT_H
#define DROVER_SENSORS_TOPOLOGY_LAYOUT_H

#include <hwloc.h>

/* The caller frees each result. NULL means out of memory. */

/* "NODE:BYTES" for each node that has memory which this process may use. */
char *layout_list_nodes(hwloc_topology_t topology);
/* "SOCKET:NODE:CPU,..." for each core, with only the processors that this process may use. */
char *layout_list_cores(hwloc_topology_t topology);

#endif
