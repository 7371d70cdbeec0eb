/* The load report of a lightly loaded machine with two sockets of eight cores. */
#include "base/units.h"
#include "stand_in.h"

#define FIXED(name_, number_)                               \
    {                                                       \
        .name = (name_), .number = (number_), .fixed = true \
    }
#define FIXED_TEXT(name_, text_)                        \
    {                                                   \
        .name = (name_), .text = (text_), .fixed = true \
    }
#define VARYING(name_, most)              \
    {                                     \
        .name = (name_), .number = (most) \
    }

#define GIGABYTES(count) ((count)*1024.0 * 1024 * 1024)

static const struct load_value usual[] = {
    FIXED("num_proc", 16),
    FIXED("mem_total", GIGABYTES(256)),
    FIXED_TEXT("arch", "lx-amd64"),
    FIXED("register_width", 64),
    FIXED("x86_64_level", 4),
    FIXED_TEXT("os_vendor", "debian"),
    FIXED_TEXT("os_version", "12"),
    FIXED_TEXT("cpu_model", "stand-in"),
    FIXED("cpu_speed", 1.2),
    FIXED("cpu_mhz", 2600),
    FIXED("m_socket", 2),
    FIXED("m_core", 16),
    FIXED("m_thread", 16),
    FIXED("m_numa_nodes", 2),
    FIXED_TEXT("m_topology", "SCCCCCCCCSCCCCCCCC"),
    FIXED_TEXT("layout.nodes", "0:137438953472 1:137438953472"),
    FIXED_TEXT("layout.cores", "0:0:0 0:0:1 0:0:2 0:0:3 0:0:4 0:0:5 0:0:6 0:0:7 "
                               "1:1:8 1:1:9 1:1:10 1:1:11 1:1:12 1:1:13 1:1:14 1:1:15"),
    FIXED("swap_total", GIGABYTES(8)),
    FIXED("virtual_total", GIGABYTES(264)),
    FIXED("tmp_total", GIGABYTES(900)),
    FIXED("ndisks", 1),
    VARYING("cpu", 10),
    VARYING("load_avg", 1.6),
    VARYING("load_short", 1.6),
    VARYING("load_medium", 1.6),
    VARYING("load_long", 1.6),
    VARYING("np_load_avg", 0.1),
    VARYING("np_load_short", 0.1),
    VARYING("np_load_medium", 0.1),
    VARYING("np_load_long", 0.1),
    VARYING("mem_free", GIGABYTES(250)),
    VARYING("mem_used", GIGABYTES(6)),
    VARYING("swap_free", GIGABYTES(8)),
    VARYING("swap_used", 0),
    VARYING("virtual_free", GIGABYTES(258)),
    VARYING("virtual_used", GIGABYTES(6)),
    VARYING("m_mem_free", GIGABYTES(250)),
    VARYING("r15s", 1.6),
    VARYING("r1m", 1.6),
    VARYING("r15m", 1.6),
    VARYING("ut", 0.1),
    VARYING("pg", 0),
    VARYING("io", 4000),
    VARYING("ls", 0),
    VARYING("it", 200),
    VARYING("tmp", GIGABYTES(800)),
    VARYING("swp", GIGABYTES(8)),
    VARYING("mem", GIGABYTES(250)),
};

/* The fraction by which a value may fall short of the table's. */
#define NOISE 0.2

void load_send(struct stand_in *host)
{
    struct load_value values[LENGTH_OF(usual)];
    struct load_change changes[LENGTH_OF(usual)];
    struct load_report report = { .values = { values, LENGTH_OF(values) } };
    struct load_update update = { .changes = { changes, 0 } };
    for (size_t i = 0; i < LENGTH_OF(usual); i++) {
        values[i] = usual[i];
        if (usual[i].fixed)
            continue;
        values[i].number *= 1 - NOISE * drand48();
        changes[update.changes.count++] = (struct load_change){ (int64_t)i, values[i].number };
    }
    host->farm->tally.reports++;
    if (host->has_reported && host->may_send_updates)
        stand_in_send(host, MESSAGE_LOAD_UPDATE, &update);
    else
        stand_in_send(host, MESSAGE_LOAD, &report);
    host->has_reported = true;
}
