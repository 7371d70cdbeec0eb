/* The resources that every cluster has. A site may change them, and add its own. */
#include "model/resource.h"

#define ROW(full_name, short_name, value_type, comparison)                        \
    .name = (full_name), .shortcut = (short_name), .type = RESOURCE_##value_type, \
    .relation = RELATION_##comparison
#define OFFERED(...) ROW(__VA_ARGS__), .requestable = REQUESTABLE_YES
#define LIMIT(limit_name, value_type) OFFERED(limit_name, limit_name, value_type, AT_MOST)
#define ADDED(full_name, ...) OFFERED(full_name, full_name, __VA_ARGS__), .origin = ORIGIN_DROVER
#define PER_SLOT .consumption = CONSUMED_PER_SLOT

static const struct resource builtin[] = {
    [RESOURCE_S_RT] = { LIMIT("s_rt", TIME) },
    [RESOURCE_H_RT] = { LIMIT("h_rt", TIME) },
    [RESOURCE_S_CPU] = { LIMIT("s_cpu", TIME) },
    [RESOURCE_H_CPU] = { LIMIT("h_cpu", TIME) },
    [RESOURCE_S_FSIZE] = { LIMIT("s_fsize", MEMORY) },
    [RESOURCE_H_FSIZE] = { LIMIT("h_fsize", MEMORY) },
    [RESOURCE_S_DATA] = { LIMIT("s_data", MEMORY) },
    [RESOURCE_H_DATA] = { LIMIT("h_data", MEMORY) },
    [RESOURCE_S_STACK] = { LIMIT("s_stack", MEMORY) },
    [RESOURCE_H_STACK] = { LIMIT("h_stack", MEMORY) },
    [RESOURCE_S_CORE] = { LIMIT("s_core", MEMORY) },
    [RESOURCE_H_CORE] = { LIMIT("h_core", MEMORY) },
    [RESOURCE_S_RSS] = { LIMIT("s_rss", MEMORY) },
    [RESOURCE_H_RSS] = { LIMIT("h_rss", MEMORY) },
    [RESOURCE_S_VMEM] = { LIMIT("s_vmem", MEMORY) },
    [RESOURCE_H_VMEM] = { LIMIT("h_vmem", MEMORY) },
    [RESOURCE_SLOTS] = { OFFERED("slots", "s", INT, AT_MOST), PER_SLOT, .fallback = 1 },
    [RESOURCE_HOSTNAME] = { OFFERED("hostname", "h", HOST, EQUAL) },
    [RESOURCE_QNAME] = { OFFERED("qname", "q", STRING, EQUAL) },
    [RESOURCE_NUM_PROC] = { OFFERED("num_proc", "p", INT, EQUAL) },
    [RESOURCE_MEM_TOTAL] = { OFFERED("mem_total", "mt", MEMORY, AT_MOST) },
    [RESOURCE_MEMORY_POOL] = { ROW("mem_pool", "mem_pool", MEMORY, AT_MOST), PER_SLOT },
    [RESOURCE_EXCLUSIVE] = { OFFERED("exclusive", "excl", BOOL, EXCLUSIVE), PER_SLOT,
                             .origin = ORIGIN_DROVER },

    /* A queue's attributes. */
    { OFFERED("calendar", "c", STRING, EQUAL) },
    { ROW("seq_no", "seq", INT, EQUAL) },
    { ROW("rerun", "re", BOOL, EQUAL) },
    { ROW("tmpdir", "tmp", STRING, EQUAL) },

    /* What a host is. */
    { OFFERED("arch", "a", STRING, EQUAL) },
    { ADDED("register_width", INT, EQUAL) },
    { ADDED("x86_64_level", INT, AT_MOST) },
    { ADDED("os_vendor", CSTRING, EQUAL) },
    { ADDED("os_version", STRING, EQUAL) },
    { ADDED("cpu_model", STRING, EQUAL) },
    { ADDED("cpu_speed", DOUBLE, AT_MOST) },
    { ADDED("cpu_mhz", INT, AT_MOST) },
    { OFFERED("m_socket", "socket", INT, AT_MOST) },
    { OFFERED("m_core", "core", INT, AT_MOST) },
    { OFFERED("m_thread", "thread", INT, AT_MOST) },
    { ADDED("m_numa_nodes", INT, AT_MOST) },
    { OFFERED("m_topology", "topo", STRING, EQUAL) },
    { OFFERED("m_topology_inuse", "utopo", STRING, EQUAL), .origin = ORIGIN_DROVER },

    /* Grid Engine's load values. */
    { OFFERED("cpu", "cpu", DOUBLE, AT_LEAST) },
    { ROW("load_avg", "la", DOUBLE, AT_LEAST) },
    { ROW("load_short", "ls", DOUBLE, AT_LEAST) },
    { ROW("load_medium", "lm", DOUBLE, AT_LEAST) },
    { ROW("load_long", "ll", DOUBLE, AT_LEAST) },
    { ROW("np_load_avg", "nla", DOUBLE, AT_LEAST) },
    { ROW("np_load_short", "nls", DOUBLE, AT_LEAST) },
    { ROW("np_load_medium", "nlm", DOUBLE, AT_LEAST) },
    { ROW("np_load_long", "nll", DOUBLE, AT_LEAST) },
    { OFFERED("mem_free", "mf", MEMORY, AT_MOST), .ceiling = "mem_total" },
    { OFFERED("mem_used", "mu", MEMORY, AT_LEAST) },
    { OFFERED("swap_total", "st", MEMORY, AT_MOST) },
    { OFFERED("swap_free", "sf", MEMORY, AT_MOST), .ceiling = "swap_total" },
    { OFFERED("swap_used", "su", MEMORY, AT_LEAST) },
    { OFFERED("virtual_total", "vt", MEMORY, AT_MOST) },
    { OFFERED("virtual_free", "vf", MEMORY, AT_MOST), .ceiling = "virtual_total" },
    { OFFERED("virtual_used", "vu", MEMORY, AT_LEAST) },
    { OFFERED("m_mem_free", "mfree", MEMORY, AT_MOST), .origin = ORIGIN_DROVER },

    /* LSF's. */
    { ADDED("r15s", DOUBLE, AT_LEAST) },
    { ADDED("r1m", DOUBLE, AT_LEAST) },
    { ADDED("r15m", DOUBLE, AT_LEAST) },
    { ADDED("ut", DOUBLE, AT_LEAST) },
    { ADDED("pg", DOUBLE, AT_LEAST) },
    { ADDED("io", DOUBLE, AT_LEAST) },
    { ADDED("ls", INT, AT_LEAST) },
    { ADDED("it", INT, AT_MOST) },
    { ADDED("tmp", MEMORY, AT_MOST), .ceiling = "tmp_total" },
    { ADDED("tmp_total", MEMORY, AT_MOST) },
    { ADDED("swp", MEMORY, AT_MOST), .ceiling = "swap_total" },
    { ADDED("mem", MEMORY, AT_MOST), .ceiling = "mem_total" },
    { ADDED("ndisks", INT, AT_MOST) },
};

const struct resources builtin_resources = { .items = builtin, .count = LENGTH_OF(builtin) };
