/* The attributes of every kind of configuration object, in the order that qconf shows them. */
#include <string.h>

#include "model/config.h"

#define TYPED(attribute_name, attribute_type, value) \
    .name = (attribute_name), .type = ATTRIBUTE_##attribute_type, .fallback = (value)
#define CONSTANT(attribute_name, value) TYPED(attribute_name, CONSTANT, value)
#define UNLIMITED(attribute_name, attribute_type) TYPED(attribute_name, attribute_type, "INFINITY")

static const struct attribute global_attributes[] = {
    { TYPED("mailer", PATH, "/usr/bin/mail") },
    { TYPED("load_report_time", TIME, "00:00:05") },
    { CONSTANT("policies", "fifo") },
    { CONSTANT("executor", "fork") },
    { CONSTANT("sensors", "load arch topology") },
    { CONSTANT("observers", "mail") },
};

static const struct attribute host_attributes[] = {
    { CONSTANT("load_scaling", CONFIG_NONE) },
    { CONSTANT("complex_values", CONFIG_NONE) },
};

static const struct attribute queue_attributes[] = {
    { TYPED("hostlist", REFERENCES, CONFIG_NONE), .target = "exechost" },
    { TYPED("seq_no", COUNT, "0") },
    { CONSTANT("load_thresholds", CONFIG_NONE) },
    { CONSTANT("suspend_thresholds", CONFIG_NONE) },
    { CONSTANT("nsuspend", "1") },
    { CONSTANT("suspend_interval", "00:05:00") },
    { CONSTANT("priority", "0") },
    { CONSTANT("min_cpu_interval", "00:05:00") },
    { CONSTANT("processors", "UNDEFINED") },
    { CONSTANT("qtype", "BATCH INTERACTIVE") },
    { CONSTANT("ckpt_list", CONFIG_NONE) },
    { TYPED("pe_list", REFERENCES, CONFIG_NONE), .target = "pe" },
    { TYPED("rerun", BOOLEAN, "FALSE") },
    { TYPED("slots", COUNT, "1") },
    { TYPED("tmpdir", PATH, "tmp") },
    { TYPED("shell", PATH, "/bin/sh") },
    { CONSTANT("prolog", CONFIG_NONE) },
    { CONSTANT("epilog", CONFIG_NONE) },
    { TYPED("shell_start_mode", WORD, "unix_behavior"), .words = "unix_behavior posix_compliant" },
    { CONSTANT("starter_method", CONFIG_NONE) },
    { CONSTANT("suspend_method", CONFIG_NONE) },
    { CONSTANT("resume_method", CONFIG_NONE) },
    { CONSTANT("terminate_method", CONFIG_NONE) },
    { TYPED("notify", TIME, "00:00:60") },
    { CONSTANT("owner_list", CONFIG_NONE) },
    { CONSTANT("user_lists", CONFIG_NONE) },
    { CONSTANT("xuser_lists", CONFIG_NONE) },
    { CONSTANT("subordinate_list", CONFIG_NONE) },
    { CONSTANT("complex_values", CONFIG_NONE) },
    { CONSTANT("projects", CONFIG_NONE) },
    { CONSTANT("xprojects", CONFIG_NONE) },
    { CONSTANT("calendar", CONFIG_NONE) },
    { CONSTANT("initial_state", "default") },
    { UNLIMITED("s_rt", TIME) },
    { UNLIMITED("h_rt", TIME) },
    { UNLIMITED("s_cpu", TIME) },
    { UNLIMITED("h_cpu", TIME) },
    { UNLIMITED("s_fsize", MEMORY) },
    { UNLIMITED("h_fsize", MEMORY) },
    { UNLIMITED("s_data", MEMORY) },
    { UNLIMITED("h_data", MEMORY) },
    { UNLIMITED("s_stack", MEMORY) },
    { UNLIMITED("h_stack", MEMORY) },
    { UNLIMITED("s_core", MEMORY) },
    { UNLIMITED("h_core", MEMORY) },
    { UNLIMITED("s_rss", MEMORY) },
    { UNLIMITED("h_rss", MEMORY) },
    { UNLIMITED("s_vmem", MEMORY) },
    { UNLIMITED("h_vmem", MEMORY) },
};

static const struct attribute pe_attributes[] = {
    { TYPED("slots", COUNT, "9999999") },
    { CONSTANT("user_lists", CONFIG_NONE) },
    { CONSTANT("xuser_lists", CONFIG_NONE) },
    { CONSTANT("start_proc_args", CONFIG_NONE) },
    { CONSTANT("stop_proc_args", CONFIG_NONE) },
    { TYPED("allocation_rule", WORD, "$pe_slots"), .words = "$pe_slots $fill_up" },
    { TYPED("control_slaves", BOOLEAN, "TRUE") },
    { CONSTANT("job_is_first_task", "TRUE") },
    { CONSTANT("urgency_slots", "min") },
    { CONSTANT("accounting_summary", "FALSE") },
    { CONSTANT("qsort_args", CONFIG_NONE) },
};

#define KIND(kind_name, key, table)                                \
    .name = (kind_name), .name_key = (key), .attributes = (table), \
    .attribute_count = LENGTH_OF(table)

const struct object_kind global_kind = { KIND(CONFIG_GLOBAL, "name", global_attributes) };
const struct object_kind host_kind = { KIND("exechost", "hostname", host_attributes) };
const struct object_kind queue_kind = { KIND("queue", "qname", queue_attributes) };
const struct object_kind pe_kind = { KIND("pe", "pe_name", pe_attributes) };

const struct object_kind *config_find_kind(const char *name)
{
    static const struct object_kind *const kinds[] = { &global_kind, &host_kind, &queue_kind,
                                                       &pe_kind };
    for (size_t i = 0; i < LENGTH_OF(kinds); i++)
        if (strcmp(kinds[i]->name, name) == 0)
            return kinds[i];
    return NULL;
}
