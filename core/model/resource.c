#include "model/resource.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "model/pattern.h"

#define RECORD struct load_value
SCHEMA(load_value, REQUIRED(1, name), FIELD(2, text), FIELD(3, number), FIELD(4, fixed));
#undef RECORD

#define ROW(full_name, short_name, value_type, comparison)                        \
    .name = (full_name), .shortcut = (short_name), .type = RESOURCE_##value_type, \
    .relation = RELATION_##comparison
#define OFFERED(...) ROW(__VA_ARGS__), .requestable = true
#define LIMIT(limit_name, value_type) OFFERED(limit_name, limit_name, value_type, AT_MOST)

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
    [RESOURCE_SLOTS] = { OFFERED("slots", "s", INT, AT_MOST), .consumable = true },
    [RESOURCE_HOSTNAME] = { OFFERED("hostname", "h", HOST, EQUAL) },
    { OFFERED("qname", "q", STRING, EQUAL) },
    { OFFERED("calendar", "c", STRING, EQUAL) },
    { ROW("seq_no", "seq", INT, EQUAL) },
    { ROW("rerun", "re", BOOL, EQUAL) },
    { ROW("tmpdir", "tmp", STRING, EQUAL) },
    { OFFERED("arch", "a", STRING, EQUAL) },
    { OFFERED("num_proc", "p", INT, EQUAL) },
    { OFFERED("m_socket", "socket", INT, AT_MOST) },
    { OFFERED("m_core", "core", INT, AT_MOST) },
    { OFFERED("m_thread", "thread", INT, AT_MOST) },
    { OFFERED("m_topology", "topo", STRING, EQUAL) },
    { OFFERED("cpu", "cpu", DOUBLE, AT_LEAST) },
    { ROW("load_avg", "la", DOUBLE, AT_LEAST) },
    { ROW("load_short", "ls", DOUBLE, AT_LEAST) },
    { ROW("load_medium", "lm", DOUBLE, AT_LEAST) },
    { ROW("load_long", "ll", DOUBLE, AT_LEAST) },
    { ROW("np_load_avg", "nla", DOUBLE, AT_LEAST) },
    { ROW("np_load_short", "nls", DOUBLE, AT_LEAST) },
    { ROW("np_load_medium", "nlm", DOUBLE, AT_LEAST) },
    { ROW("np_load_long", "nll", DOUBLE, AT_LEAST) },
    { OFFERED("mem_total", "mt", MEMORY, AT_MOST) },
    { OFFERED("mem_free", "mf", MEMORY, AT_MOST), .ceiling = "mem_total" },
    { OFFERED("mem_used", "mu", MEMORY, AT_LEAST) },
    { OFFERED("swap_total", "st", MEMORY, AT_MOST) },
    { OFFERED("swap_free", "sf", MEMORY, AT_MOST), .ceiling = "swap_total" },
    { OFFERED("swap_used", "su", MEMORY, AT_LEAST) },
    { OFFERED("virtual_total", "vt", MEMORY, AT_MOST) },
    { OFFERED("virtual_free", "vf", MEMORY, AT_MOST), .ceiling = "virtual_total" },
    { OFFERED("virtual_used", "vu", MEMORY, AT_LEAST) },
};

const struct resources builtin_resources = { .items = builtin, .count = LENGTH_OF(builtin) };

const struct resource *resources_find(const struct resources *resources, const char *name)
{
    ARRAY_EACH(resource, resources)
        if (strcasecmp(resource->name, name) == 0 || strcasecmp(resource->shortcut, name) == 0)
            return resource;
    return NULL;
}

bool resource_is_textual(const struct resource *resource)
{
    return resource->type == RESOURCE_STRING || resource->type == RESOURCE_HOST;
}

const char *resource_type_name(const struct resource *resource)
{
    static const char *const names[] = {
        [RESOURCE_INT] = "INT",   [RESOURCE_DOUBLE] = "DOUBLE", [RESOURCE_MEMORY] = "MEMORY",
        [RESOURCE_TIME] = "TIME", [RESOURCE_BOOL] = "BOOL",     [RESOURCE_STRING] = "STRING",
        [RESOURCE_HOST] = "HOST",
    };
    return names[resource->type];
}

const char *resource_relation_name(const struct resource *resource)
{
    static const char *const names[] = {
        [RELATION_EQUAL] = "==",
        [RELATION_AT_MOST] = "<=",
        [RELATION_AT_LEAST] = ">=",
    };
    return names[resource->relation];
}

int resource_parse(const struct resource *resource, const char *text, struct value *value,
                   struct drover_error *err)
{
    *value = (struct value){ 0 };
    bool truth;
    switch (resource->type) {
    case RESOURCE_INT:
    case RESOURCE_DOUBLE:
        return parse_real(text, &value->number, err);
    case RESOURCE_MEMORY:
        return parse_memory(text, &value->number, err);
    case RESOURCE_TIME:
        return parse_duration(text, &value->number, err);
    case RESOURCE_BOOL:
        if (parse_boolean(text, &truth, err) < 0)
            return -1;
        value->number = truth;
        return 0;
    default:
        if (pattern_check(text, err) < 0)
            return -1;
        value->text = xstrdup(text);
        return 0;
    }
}

char *resource_format(const struct resource *resource, const struct value *value)
{
    if (value->text)
        return xformat("%s", value->text);
    if (resource->type == RESOURCE_MEMORY)
        return xformat("%s", format_memory(value->number, 3).text);
    if (resource->type == RESOURCE_TIME)
        return xformat("%s", format_duration(value->number).text);
    return xformat("%.*f", resource->type == RESOURCE_INT ? 0 : 6, value->number);
}

bool resource_satisfies(const struct resource *resource, const struct value *requested,
                        const struct value *offered)
{
    if (resource_is_textual(resource))
        return offered->text &&
               pattern_matches(requested->text, offered->text,
                               resource->type == RESOURCE_HOST ? IGNORE_CASE : MATCH_CASE);
    if (resource->relation == RELATION_AT_MOST)
        return requested->number <= offered->number;
    if (resource->relation == RELATION_AT_LEAST)
        return requested->number >= offered->number;
    return requested->number == offered->number;
}

bool limit_is_per_slot(enum resource_index limit)
{
    switch (limit) {
    case RESOURCE_S_CPU:
    case RESOURCE_H_CPU:
    case RESOURCE_S_DATA:
    case RESOURCE_H_DATA:
    case RESOURCE_S_RSS:
    case RESOURCE_H_RSS:
    case RESOURCE_S_VMEM:
    case RESOURCE_H_VMEM:
        return true;
    default:
        return false;
    }
}
