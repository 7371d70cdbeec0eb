/* A job as qstat -j -xml shows it, with the names of Grid Engine's internal fields. */
#include <string.h>

#include "base/clock.h"
#include "cli/job_detail.h"
#include "cli/job_detail_binding.h"
#include "cli/xml.h"
#include "model/environment.h"

/* Grid Engine's internal values, which clients compare with. */
enum {
    PRIORITY_OFFSET = 1024,
    STATUS_IDLE = 0,
    STATUS_RUNNING = 128,
    TYPE_IMMEDIATE = 0x1,
    TYPE_BINARY = 0x40,
    TYPE_ARRAY = 0x80,
    TYPE_NO_SHELL = 0x100,
    FIRST_MAIL_BIT = 0x40000,
    MESSAGE_IS_ERROR = 1,
};

static const int value_types[] = {
    [RESOURCE_INT] = 1,    [RESOURCE_STRING] = 2, [RESOURCE_TIME] = 3,
    [RESOURCE_MEMORY] = 4, [RESOURCE_BOOL] = 5,   [RESOURCE_CSTRING] = 6,
    [RESOURCE_HOST] = 7,   [RESOURCE_DOUBLE] = 8, [RESOURCE_RESTRING] = 9
};

/* The bits of those of `all` that are in `letters`, counted from `first_bit`. */
static int64_t bits_of(const char *letters, const char *all, int64_t first_bit)
{
    int64_t bits = 0;
    for (size_t i = 0; letters && all[i]; i++)
        if (strchr(letters, all[i]))
            bits |= first_bit << i;
    return bits;
}

static const char *truth(bool value)
{
    return value ? "true" : "false";
}

static void print_path(const char *list, const char *path)
{
    if (!path)
        return;
    xml_open(list, NULL);
    xml_open("path_list", NULL);
    xml_text("PN_path", path);
    xml_text("PN_host", "");
    xml_text("PN_file_host", "");
    xml_close("path_list");
    xml_close(list);
}

static void print_resources(const char *list, const struct settings *items,
                            const struct resources *resources)
{
    if (items->count == 0)
        return;
    xml_open(list, NULL);
    ARRAY_EACH(item, items) {
        const struct resource *resource = NULL;
        struct value value = { 0 };
        struct drover_error ignored;
        request_parse_item(resources, item, &resource, &value, &ignored);
        xml_open("qstat_l_requests", NULL);
        xml_text("CE_name", item->name);
        if (resource)
            xml_number("CE_valtype", value_types[resource->type]);
        xml_text("CE_stringval", item->value);
        xml_text("CE_doubleval", label_format("%f", value.number).text);
        if (resource)
            xml_number("CE_consumable", resource->consumption);
        xml_close("qstat_l_requests");
        free(value.text);
    }
    xml_close(list);
}

static void print_texts(const char *list, const char *element, const char *field,
                        const struct texts *texts)
{
    if (texts->count == 0)
        return;
    xml_open(list, NULL);
    ARRAY_EACH(text, texts) {
        xml_open(element, NULL);
        xml_text(field, *text);
        xml_close(element);
    }
    xml_close(list);
}

static void print_ids(const char *list, const char *element, const struct integers *ids)
{
    struct texts texts = { 0 };
    char *joined = integers_join(ids, ",");
    texts_split(&texts, joined, ",");
    print_texts(list, element, "JRE_job_number", &texts);
    texts_clear(&texts);
    free(joined);
}

static void print_variable(const char *element, const char *name, const char *value)
{
    xml_open(element, NULL);
    xml_text("VA_variable", name);
    xml_text("VA_value", value);
    xml_close(element);
}

static void print_environment(const struct job_detail *detail)
{
    struct texts environment = { 0 };
    environment_unpack(&environment, &detail->environment);
    environment_set(&environment, "SGE_O_HOST", detail->record.spec.submit_host);
    environment_set(&environment, "SGE_O_WORKDIR", detail->record.spec.submit_directory);
    xml_open("JB_env_list", NULL);
    ARRAY_EACH(entry, &environment) {
        int length = (int)strcspn(*entry, "=");
        int skipped = text_starts_with(*entry, "SGE_O_") ? (int)strlen("SGE_") : 0;
        char *name =
            xformat("%s%.*s", skipped ? "__SGE_PREFIX__" : "", length - skipped, *entry + skipped);
        print_variable("job_sublist", name, *entry + length + 1);
        free(name);
    }
    xml_close("JB_env_list");
    texts_clear(&environment);
}

static void print_context(const struct settings *context)
{
    if (context->count == 0)
        return;
    xml_open("JB_context", NULL);
    ARRAY_EACH(item, context)
        print_variable("context_list", item->name, item->value);
    xml_close("JB_context");
}

static void print_range(const char *element, struct task_range range)
{
    xml_open(element, NULL);
    xml_number("RN_min", range.first);
    xml_number("RN_max", range.last);
    xml_number("RN_step", range.step);
    xml_close(element);
}

static void print_slots(const struct request *request)
{
    xml_open("JB_pe_range", NULL);
    int64_t min = request->min_slots;
    for (size_t i = 0; i + 1 < request->slot_gaps.count; i += 2) {
        print_range("ranges", (struct task_range){ min, request->slot_gaps.items[i] - 1, 1 });
        min = request->slot_gaps.items[i + 1] + 1;
    }
    print_range("ranges", (struct task_range){ min, request->max_slots, 1 });
    xml_close("JB_pe_range");
}

static void print_usage(const struct usage *usage)
{
    const struct {
        const char *name;
        double value;
    } amounts[] = {
        { "cpu", usage_cpu_seconds(usage) },
        { "mem", usage->memory_gb_seconds },
        { "io", usage_io_bytes(usage) / GIB },
        { "vmem", (double)usage->virtual_bytes },
        { "maxvmem", (double)usage->max_virtual_bytes },
    };
    xml_open("JAT_scaled_usage_list", NULL);
    for (size_t i = 0; i < LENGTH_OF(amounts); i++) {
        xml_open("scaled", NULL);
        xml_text("UA_name", amounts[i].name);
        xml_text("UA_value", label_format("%f", amounts[i].value).text);
        xml_close("scaled");
    }
    xml_close("JAT_scaled_usage_list");
}

static void print_running(const struct task_row *row)
{
    xml_open("ulong_sublist", NULL);
    xml_number("JAT_status", STATUS_RUNNING);
    xml_number("JAT_task_number", row->tasks.first);
    print_usage(&row->usage);
    xml_number("JAT_start_time", row->start_time / MS_PER_SECOND);
    xml_text("JAT_ntix", label_format("%f", row->rating.ticket_rank).text);
    assignments_print_xml(&row->assignments);
    xml_close("ulong_sublist");
}

static void print_error(const struct task_error *error)
{
    xml_open("ulong_sublist", NULL);
    xml_number("JAT_status", STATUS_IDLE);
    xml_number("JAT_task_number", error->task);
    xml_open("JAT_message_list", NULL);
    xml_open("ulong_sublist", NULL);
    xml_number("QIM_type", MESSAGE_IS_ERROR);
    xml_text("QIM_message", error->reason);
    xml_close("ulong_sublist");
    xml_close("JAT_message_list");
    xml_number("JAT_start_time", 0);
    xml_close("ulong_sublist");
}

/* Clients take the presence of JB_ja_tasks to mean that the job has been started. */
static void print_tasks(const struct job_detail *detail)
{
    bool runs = detail->rows.count && (detail->rows.items[0].flags & TASK_RUNNING);
    if (!runs && detail->errors.count == 0)
        return;
    xml_open("JB_ja_tasks", NULL);
    ARRAY_EACH(row, &detail->rows)
        if (row->flags & TASK_RUNNING)
            print_running(row);
    ARRAY_EACH(error, &detail->errors)
        print_error(error);
    xml_close("JB_ja_tasks");
}

static void print_mail(const struct job_record *record)
{
    struct texts recipients = job_detail_recipients(record);
    xml_open("JB_mail_list", NULL);
    ARRAY_EACH(address, &recipients) {
        char *at = strrchr(*address, '@');
        if (at)
            *at = '\0';
        xml_open("mail_list", NULL);
        xml_text("MR_user", *address);
        xml_text("MR_host", at ? at + 1 : "");
        xml_close("mail_list");
    }
    xml_close("JB_mail_list");
    texts_clear(&recipients);
    xml_number("JB_mail_options", bits_of(record->spec.mail_when, "abens", FIRST_MAIL_BIT));
}

static int64_t type_of(const struct job_spec *spec)
{
    return (spec->immediate ? TYPE_IMMEDIATE : 0) | (spec->binary ? TYPE_BINARY : 0) |
           (job_is_array(spec) ? TYPE_ARRAY : 0) | (spec->no_shell ? TYPE_NO_SHELL : 0);
}

static void print_request(const struct request *request, const struct resources *resources)
{
    print_resources("JB_hard_resource_list", &request->hard, resources);
    print_resources("JB_soft_resource_list", &request->soft, resources);
    print_texts("JB_master_hard_queue_list", "destin_ident_list", "QR_name",
                &request->master_queues);
    print_texts("JB_hard_queue_list", "destin_ident_list", "QR_name", &request->hard_queues);
    print_texts("JB_soft_queue_list", "destin_ident_list", "QR_name", &request->soft_queues);
    xml_text("JB_reserve", truth(request->reserve));
    xml_text("JB_checkpoint_name", request->checkpoint);
    xml_text("JB_pe", request->pe);
    if (request->pe)
        print_slots(request);
}

static void print_options(const struct job_spec *spec)
{
    xml_text("JB_account", text_or(spec->account, DEFAULT_ACCOUNT));
    xml_text("JB_project", spec->project);
    xml_text("JB_merge_stderr", truth(spec->merge_stderr));
    xml_text("JB_notify", truth(spec->notify));
    xml_text("JB_job_name", spec->name);
    print_path("JB_stdout_path_list", spec->stdout_path);
    print_path("JB_stderr_path_list", spec->stderr_path);
    print_path("JB_stdin_path_list", spec->stdin_path);
    print_path("JB_shell_list", spec->shell);
    xml_number("JB_jobshare", spec->share);
    print_texts("JB_job_args", "element", "ST_name", &spec->arguments);
    xml_text("JB_script_file", spec->command);
    print_context(&spec->context);
    xml_text("JB_cwd", spec->directory);
    xml_number("JB_deadline", spec->deadline / MS_PER_SECOND);
    xml_number("JB_override_tickets", spec->override_tickets);
    xml_number("JB_execution_time", spec->not_before / MS_PER_SECOND);
    xml_number("JB_priority", spec->priority + PRIORITY_OFFSET);
    xml_number("JB_restart", spec->rerun);
    print_texts("JB_jid_request_list", "element", "JRE_job_name", &spec->hold_jobs);
    xml_number("JB_ar", spec->reservation);
    xml_number("JB_checkpoint_attr", bits_of(spec->checkpoint_when, "smxn", 1));
    xml_number("JB_checkpoint_interval", spec->checkpoint_seconds);
    xml_number("JB_type", type_of(spec));
    xml_open("JB_ja_structure", NULL);
    print_range("task_id_range", job_tasks(spec));
    xml_close("JB_ja_structure");
    xml_number("JB_ja_task_concurrency", spec->max_running);
}

void job_detail_print_xml(const struct job_detail *detail, const struct resources *resources)
{
    const struct job_record *record = &detail->record;
    xml_open("element", NULL);
    xml_number("JB_job_number", record->id);
    xml_number("JB_submission_time", record->submit_time / MS_PER_SECOND);
    xml_text("JB_owner", record->owner.name);
    xml_number("JB_uid", record->owner.uid);
    xml_text("JB_group", record->owner.group);
    xml_number("JB_gid", record->owner.gid);
    print_options(&record->spec);
    xml_text("JB_department", record->department);
    print_mail(record);
    print_request(&record->spec.request, resources);
    print_environment(detail);
    print_tasks(detail);
    print_ids("JB_jid_predecessor_list", "job_predecessors", &detail->predecessors);
    print_ids("JB_jid_successor_list", "ulong_sublist", &detail->successors);
    print_ids("JB_ja_ad_predecessor_list", "job_predecessors", &detail->array_predecessors);
    print_ids("JB_ja_ad_successor_list", "ulong_sublist", &detail->array_successors);
    xml_number("JB_version", record->version);
    xml_close("element");
}
