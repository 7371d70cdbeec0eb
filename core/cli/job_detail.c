#include "cli/job_detail.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "cli/control.h"
#include "cli/job_detail_binding.h"
#include "model/environment.h"
#include "model/pattern.h"

#define SUBMITTER_PREFIX "SGE_O_"

enum {
    KEY_WIDTH = 27
};

int job_detail_fetch(struct drover_client *client, int64_t job, enum detail_extra extra,
                     struct job_detail *detail, struct drover_error *err)
{
    return job_detail_fetch_target(client, (struct target){ .job = job }, extra, detail, err);
}

int job_detail_fetch_target(struct drover_client *client, struct target target,
                            enum detail_extra extra, struct job_detail *detail,
                            struct drover_error *err)
{
    struct job_query query = { .selection.targets = { &target, 1 },
                               .with_script = extra == DETAIL_WITH_SCRIPT,
                               .with_estimate = extra == DETAIL_WITH_ESTIMATE };
    struct job_details details = { 0 };
    int status =
        client_call(client, MESSAGE_DESCRIBE_JOBS, &query, MESSAGE_JOB_DETAIL, &details, err);
    *detail = (struct job_detail){ 0 };
    if (status == 0 && details.count == 0)
        status = NOT_FOUND(err, "job \"%" PRId64 "\" does not exist", target.job);
    else if (status == 0)
        record_copy(&job_detail_schema, detail, details.items);
    records_clear(&job_detail_schema, &details);
    return status;
}

bool target_matches(const struct target *target, int64_t job, const char *name)
{
    if (target->job)
        return target->job == job;
    return strcmp(target->name, name) == 0 || pattern_matches(target->name, name, MATCH_CASE);
}

bool job_detail_find(struct drover_client *client, const struct selection *selection,
                     struct integers *jobs)
{
    struct task_rows rows = { 0 };
    struct drover_error err;
    bool good =
        client_call(client, MESSAGE_LIST_JOBS, &(struct job_query){ .selection = *selection },
                    MESSAGE_TASK_ROW, &rows, &err) == 0;
    if (!good) {
        complain(&err, EXIT_FAILURE);
        records_clear(&task_row_schema, &rows);
        return false;
    }
    ARRAY_EACH(row, &rows)
        if (jobs->count == 0 || jobs->items[jobs->count - 1] != row->job)
            *ARRAY_PUSH(jobs) = row->job;
    ARRAY_EACH(target, &selection->targets) {
        bool matched = false;
        for (size_t i = 0; !matched && i < rows.count; i++)
            matched = target_matches(target, rows.items[i].job, rows.items[i].name);
        if (!matched)
            control_report_missing(target);
        good = good && matched;
    }
    records_clear(&task_row_schema, &rows);
    return good;
}

static void show(const char *key, const char *value)
{
    if (value)
        say("%-*s %s", KEY_WIDTH, *key ? label_format("%s:", key).text : "", value);
}

/* Frees the value, and skips one that is empty. */
static void show_made(const char *key, char *value)
{
    show(key, *value ? value : NULL);
    free(value);
}

static void show_number(const char *key, int64_t number)
{
    show(key, label_format("%" PRId64, number).text);
}

static void show_time(const char *key, int64_t moment)
{
    show(key, moment ? clock_format(moment, TIME_LONG).text : NULL);
}

static void show_path(const char *key, const char *prefix, const char *path)
{
    if (path)
        show_made(key, xformat("%s%s", prefix, path));
}

static void show_ids(const char *key, const struct integers *ids)
{
    show_made(key, integers_join(ids, ","));
}

static void show_origin(const struct job_record *record, const struct texts *environment)
{
    show("job_number", record->id ? label_format("%" PRId64, record->id).text : "unassigned");
    show_time("submission_time", record->submit_time);
    if (record->id) {
        show("owner", record->owner.name);
        show_number("uid", record->owner.uid);
        show("group", record->owner.group);
        show_number("gid", record->owner.gid);
    }
    show("sge_o_home", environment_get(environment, SUBMITTER_PREFIX "HOME"));
    show("sge_o_log_name", environment_get(environment, SUBMITTER_PREFIX "LOGNAME"));
    show("sge_o_path", environment_get(environment, SUBMITTER_PREFIX "PATH"));
    show("sge_o_shell", environment_get(environment, SUBMITTER_PREFIX "SHELL"));
    show("sge_o_tz", environment_get(environment, SUBMITTER_PREFIX "TZ"));
    show("sge_o_workdir", record->spec.submit_directory);
    show("sge_o_host", record->spec.submit_host);
}

static void show_environment(const struct texts *environment)
{
    struct texts passed = { 0 };
    ARRAY_EACH(entry, environment)
        if (!text_starts_with(*entry, SUBMITTER_PREFIX))
            texts_add(&passed, *entry);
    show_made("env_list", texts_join(&passed, ","));
    texts_clear(&passed);
}

struct texts job_detail_recipients(const struct job_record *record)
{
    struct texts recipients = { 0 };
    ARRAY_EACH(address, &record->spec.mail_to)
        texts_add(&recipients, *address);
    if (recipients.count == 0 && record->owner.name)
        texts_adopt(&recipients,
                    xformat("%s@%s", record->owner.name, text_or(record->spec.submit_host, "")));
    return recipients;
}

static char *format_mail_options(const struct job_spec *spec)
{
    struct buffer letters = { 0 };
    for (const char *letter = "abes"; *letter; letter++)
        if (strchr(text_or(spec->mail_when, ""), *letter))
            buffer_add_char(&letters, *letter);
    return buffer_take_text(&letters);
}

static char *format_context(const struct settings *context)
{
    struct buffer text = { 0 };
    ARRAY_EACH(item, context)
        buffer_printf(&text, "%s%s=%s", text.size ? "," : "", item->name,
                      text_or(item->value, "NONE"));
    return buffer_take_text(&text);
}

static const char *type_of(const struct job_spec *spec)
{
    if (!spec->binary)
        return "NONE";
    return spec->no_shell ? "binary,noshell" : "binary";
}

static void show_options(const struct job_record *record)
{
    const struct job_spec *spec = &record->spec;
    show_time("execution_time", spec->not_before);
    show_time("deadline", spec->deadline);
    show("account", text_or(spec->account, DEFAULT_ACCOUNT));
    show("cwd", spec->directory);
    show_path("stderr_path_list", "NONE:NONE:", spec->stderr_path);
    show("reserve", spec->request.reserve ? "y" : NULL);
    show("merge", spec->merge_stderr ? "y" : NULL);
    show_made("hard resource_list", settings_format(&spec->request.hard));
    show_made("soft resource_list", settings_format(&spec->request.soft));
    show_made("mail_options", format_mail_options(spec));
    struct texts recipients = job_detail_recipients(record);
    show_made("mail_list", texts_join(&recipients, ","));
    texts_clear(&recipients);
    show("notify", spec->notify ? "TRUE" : "FALSE");
    show("job_name", spec->name);
    show_path("stdout_path_list", "NONE:NONE:", spec->stdout_path);
    show_path("stdin_path_list", "NONE:NONE:", spec->stdin_path);
    if (spec->priority)
        show_number("priority", spec->priority);
    show_number("jobshare", spec->share);
    if (spec->override_tickets)
        show_number("oticket", spec->override_tickets);
    show_made("hard_queue_list", texts_join(&spec->request.hard_queues, ","));
    show_made("soft_queue_list", texts_join(&spec->request.soft_queues, ","));
    show_made("master hard queue_list", texts_join(&spec->request.master_queues, ","));
    if (spec->request.spread)
        show("allocation_rule", spec->request.spread);
    if (spec->rerun != ANSWER_DEFAULT)
        show("restart", spec->rerun == ANSWER_YES ? "y" : "n");
    show_path("shell_list", "NONE:", spec->shell);
}

static void show_work(const struct job_detail *detail)
{
    const struct job_spec *spec = &detail->record.spec;
    show_made("job_args", texts_join(&spec->arguments, ","));
    show("script_file", spec->command);
    if (spec->request.pe)
        say("parallel environment:  %s range: %s", spec->request.pe,
            request_format_slots(&spec->request).text);
    show("checkpoint_object", spec->request.checkpoint);
    show("checkpoint_attr", spec->checkpoint_when);
    if (spec->checkpoint_seconds)
        show("checkpoint_interval",
             label_format("%" PRId64 " seconds", spec->checkpoint_seconds).text);
    show("jc_name", spec->job_class);
    if (spec->reservation)
        show("ar_id", label_format("%" PRId64, spec->reservation).text);
    ARRAY_EACH(formula, &spec->request.select)
        show("select", *formula);
    show("depend", spec->depend);
    show_made("stage_in", texts_join(&spec->stage_in, ","));
    show_made("stage_out", texts_join(&spec->stage_out, ","));
    show("pre_command", spec->pre_command);
    show("post_command", spec->post_command);
    show_made("jid_predecessor_list (req)", texts_join(&spec->hold_jobs, ","));
    show_ids("jid_predecessor_list", &detail->predecessors);
    show_ids("jid_successor_list", &detail->successors);
    show_ids("ja_ad_predecessor_list", &detail->array_predecessors);
    show_ids("ja_ad_successor_list", &detail->array_successors);
    show("project", spec->project);
    show("department", detail->record.department);
    show_made("context", format_context(&spec->context));
    show("job-array tasks", job_is_array(spec) ? task_range_format(&spec->tasks).text : NULL);
    if (spec->failed_in)
        show_number("only what failed in", spec->failed_in);
    if (spec->max_running)
        show_number("maximum concurrency", spec->max_running);
    show("binding", text_or(spec->request.binding, "NONE"));
    show("mbind", spec->request.mbind);
    show("job_type", type_of(spec));
}

static struct label sampled_memory(int64_t bytes)
{
    return bytes ? format_memory((double)bytes, 3) : label_format("N/A");
}

static void show_progress(const struct job_detail *detail)
{
    ARRAY_EACH(row, &detail->rows) {
        const struct usage *usage = &row->usage;
        if (row->flags & TASK_RUNNING)
            show_made(label_format("usage %9" PRId64, row->tasks.first).text,
                      xformat("cpu=%s, mem=%.5f GB s, io=%.5f GB, vmem=%s, maxvmem=%s, maxrss=%s",
                              format_duration(usage_cpu_seconds(usage)).text,
                              usage->memory_gb_seconds, usage_io_bytes(usage) / GIB,
                              sampled_memory(usage->virtual_bytes).text,
                              sampled_memory(usage->max_virtual_bytes).text,
                              sampled_memory(usage->max_resident_bytes).text));
    }
    ARRAY_EACH(row, &detail->rows) {
        char *cores = assignments_format_cores(&row->assignments);
        if (row->flags & TASK_RUNNING)
            show(label_format("binding %7" PRId64, row->tasks.first).text, *cores ? cores : "NONE");
        free(cores);
        show_made(label_format("resource_map %7" PRId64, row->tasks.first).text,
                  assignments_format_ids(&row->assignments));
    }
    ARRAY_EACH(error, &detail->errors)
        show_made(label_format("error reason %10" PRId64, error->task).text,
                  xformat("  %s: %s", clock_format(error->time, TIME_LISTING).text, error->reason));
    ARRAY_EACH(reason, &detail->waiting_reasons)
        show(reason == detail->waiting_reasons.items ? "scheduling info" : "", *reason);
}

void job_detail_print(const struct job_detail *detail)
{
    struct texts environment = { 0 };
    environment_unpack(&environment, &detail->environment);
    show_origin(&detail->record, &environment);
    show_options(&detail->record);
    show_environment(&environment);
    show_work(detail);
    show_progress(detail);
    texts_clear(&environment);
}

void job_detail_print_script(const struct bytes *script)
{
    if (script->size == 0)
        return;
    show_number("script_size", (int64_t)script->size);
    say("script_ptr:");
    const char *end = script->data + script->size;
    for (const char *line = script->data; line < end;) {
        const char *newline = memchr(line, '\n', (size_t)(end - line));
        int length = (int)((newline ? newline : end) - line);
        say("%.*s", length, line);
        line += length + (newline != NULL);
    }
}
