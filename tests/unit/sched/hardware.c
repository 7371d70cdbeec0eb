#include "sched/hardware.h"

#include "model/load.h"

void hardware_report(struct farm *farm, struct host *host, const char *gpus)
{
    struct load_value values[] = {
        { .name = "mem_total", .number = SOCKETS * NODE_BYTES, .fixed = true },
        { .name = "m_topology", .text = "SCTTCTTCTTCTTSCTTCTTCTTCTT", .fixed = true },
        { .name = "layout.nodes", .text = "0:4294967296 1:4294967296" },
        { .name = "layout.cores",
          .text = "0:0:0,8 0:0:1,9 0:0:2,10 0:0:3,11 1:1:4,12 1:1:5,13 1:1:6,14 1:1:7,15" },
        { .name = "rsmap.gpu", .text = (char *)gpus },
    };
    struct load_values report = { values, LENGTH_OF(values) - !gpus };
    bool changed = host_set_load(host, &report, 0, NULL);
    backlog_wake(farm->backlog, WAIT_FOR_LOAD | (changed ? WAIT_FOR_SETUP : 0));
}

void hardware_add_map(struct config *config, const char *name, const char *consumable)
{
    farm_add(config, "complex", name);
    farm_set(config, "complex", name, "type", "RSMAP");
    farm_set(config, "complex", name, "consumable", consumable);
}
