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
    STATUS_RUNNING = 128
};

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
    xml_close("path_list");
    xml_close(list);
}

static void print_resources(const char *list, const struct settings *items)
{
    if (items->count == 0)
        return;
    xml_open(list, NULL);
    ARRAY_EACH(item, items) {
        const struct resource *resource;
        struct value value = { 0 };
        struct drover_error ignored;
        request_parse_item(&builtin_resources, item, &resource, &value, &ignored);
        xml_open("qstat_l_requests", NULL);
        xml_text("CE_name", item->name);
        xml_text("CE_stringval", item->value);
        xml_text("CE_doubleval", label_format("%f", value.number).text);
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

static void print_range(const char *list, const char *element, struct task_range range)
{
    xml_open(list, NULL);
    xml_open(element, NULL);
    xml_number("RN_min", range.first);
    xml_number("RN_max", range.last);
    xml_number("RN_step", range.step);
    xml_close(element);
    xml_close(list);
}

/* Clients take the presence of JB_ja_tasks to mean that the job runs. */
static void print_running(const struct task_rows *rows)
{
    if (rows->count == 0 || !(rows->items[0].flags & TASK_RUNNING))
        return;
    xml_open("JB_ja_tasks", NULL);
    ARRAY_EACH(row, rows) {
        if (!(row->flags & TASK_RUNNING))
            continue;
        xml_open("ulong_sublist", NULL);
        xml_number("JAT_status", STATUS_RUNNING);
        xml_number("JAT_task_number", row->tasks.first);
        xml_number("JAT_start_time", row->start_time / MS_PER_SECOND);
        assignments_print_xml(&row->assignments);
        xml_close("ulong_sublist");
    }
    xml_close("JB_ja_tasks");
}

static void print_request(const struct request *request)
{
    print_resources("JB_hard_resource_list", &request->hard);
    print_resources("JB_soft_resource_list", &request->soft);
    print_texts("JB_master_hard_queue_list", "destin_ident_list", "QR_name",
                &request->master_queues);
    print_texts("JB_hard_queue_list", "destin_ident_list", "QR_name", &request->hard_queues);
    print_texts("JB_soft_queue_list", "destin_ident_list", "QR_name", &request->soft_queues);
    xml_text("JB_reserve", truth(request->reserve));
    xml_text("JB_checkpoint_name", request->checkpoint);
    xml_text("JB_pe", request->pe);
    if (request->pe)
        print_range("JB_pe_range", "ranges",
                    (struct task_range){ request->min_slots, request->max_slots, 1 });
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
    print_range("JB_ja_structure", "task_id_range", job_tasks(spec));
    xml_number("JB_ja_task_concurrency", spec->max_running);
}

void job_detail_print_xml(const struct job_detail *detail)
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
    print_request(&record->spec.request);
    print_environment(detail);
    print_running(&detail->rows);
    print_ids("JB_jid_predecessor_list", "job_predecessors", &detail->predecessors);
    print_ids("JB_jid_successor_list", "ulong_sublist", &detail->successors);
    xml_number("JB_version", record->version);
    xml_close("element");
}
