#include "cli/lsf/job_report.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "cli/lsf/job_fields.h"
#include "model/lsf_words.h"

enum {
    LINE_WIDTH = 79,
    INDENT = 21
};

/* LSF folds in the middle of a word, and its readers join the lines again. */
static void print_folded(const char *text)
{
    for (size_t column = 0; *text; column++) {
        if (column == LINE_WIDTH) {
            printf("\n%*s", INDENT, "");
            column = INDENT;
        }
        size_t length = text_utf8_length(text);
        fwrite(text, 1, length, stdout);
        text += length;
    }
    putchar('\n');
}

void report_paragraph(const struct report *report, int64_t moment, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = xvformat(format, arguments);
    va_end(arguments);
    struct buffer line = { 0 };
    if (moment)
        buffer_printf(&line, "%s: ", lsf_long_time(moment).text);
    text_add_printable(&line, text);
    free(text);
    if (report->is_unfolded)
        puts(buffer_text(&line));
    else
        print_folded(buffer_text(&line));
    buffer_clear(&line);
}

static void add_item(struct buffer *text, const char *label, const char *value)
{
    if (value)
        buffer_printf(text, "%s%s <%s>", text->size ? ", " : "", label, value);
}

static void add_remark(struct buffer *text, bool applies, const char *remark)
{
    if (applies)
        buffer_printf(text, ", %s", remark);
}

static void print_identity(const struct report *report, bool with_state)
{
    const struct lsf_entry *entry = report->entry;
    const struct job_spec *spec = &entry->job->spec;
    struct buffer text = { 0 };
    char *name = lsf_entry_name(entry, report->task);
    char *command = spec->command ? lsf_job_command(spec) : NULL;
    add_item(&text, "Job", lsf_entry_id(entry, report->task).text);
    add_item(&text, "Job Name", name);
    add_item(&text, "User", entry->job->owner);
    add_item(&text, "Project", lsf_entry_project(entry));
    add_item(&text, "Job Group", settings_get(&spec->dialect.typed, "-g"));
    if (with_state) {
        add_item(&text, "Status", lsf_state_name(entry->state));
        add_item(&text, "Queue", lsf_entry_queue(entry).text);
    }
    add_remark(&text, spec->interactive, "Interactive mode");
    add_item(&text, "Command", command);
    add_item(&text, "Job Description", settings_get(&spec->dialect.typed, "-Jd"));
    report_paragraph(report, 0, "%s", text.data);
    buffer_clear(&text);
    free(command);
    free(name);
}

void report_submission(const struct report *report, bool with_state)
{
    const struct lsf_entry *entry = report->entry;
    const struct job_spec *spec = &entry->job->spec;
    const struct dialect *dialect = &spec->dialect;
    struct buffer text = { 0 };
    char *requirements = job_requirements(spec);
    putchar('\n');
    print_identity(report, with_state);
    add_item(&text, "Submitted from host", text_or(spec->submit_host, "-"));
    add_item(&text, "to Queue", with_state ? NULL : lsf_entry_queue(entry).text);
    add_item(&text, "CWD", spec->submit_directory);
    add_item(&text, "Specified CWD",
             text_equal(spec->directory, spec->submit_directory) ? NULL : spec->directory);
    add_item(&text, "Input File", spec->stdin_path);
    add_item(&text, dialect->overwrites_stdout ? "Output File (overwrite)" : "Output File",
             spec->stdout_path);
    add_item(&text, dialect->overwrites_stderr ? "Error File (overwrite)" : "Error File",
             spec->stderr_path);
    add_remark(&text, settings_find(&spec->request.hard, "exclusive"), "Exclusive Execution");
    add_remark(&text, spec->rerun == ANSWER_YES, "Re-runnable");
    add_remark(&text, entry->slots > 1, label_format("%" PRId64 " Task(s)", entry->slots).text);
    add_item(&text, "Pre-execute Command", spec->pre_command);
    add_item(&text, "Post-execute Command", spec->post_command);
    add_item(&text, "Dependency Condition", spec->depend);
    add_item(&text, "Requested Resources", requirements);
    add_item(&text, "Specified Hosts", settings_get(&dialect->typed, "-m"));
    add_item(&text, "Specified Start Time",
             spec->not_before ? lsf_long_time(spec->not_before).text : NULL);
    report_paragraph(report, entry->job->submit_time, "%s;", text.data);
    buffer_clear(&text);
    free(requirements);
}

void report_end(const struct report *report, const struct step_result *result)
{
    const char *reason = lsf_exit_reason(result, report->entry->job->owner);
    double seconds = usage_cpu_seconds(&result->usage);
    int64_t moment = result->end_time;
    if (lsf_is_done(result)) {
        report_paragraph(report, moment, "Done successfully. The CPU time used is %.1f seconds.",
                         seconds);
        return;
    }
    if (result->start_time)
        report_paragraph(report, moment,
                         "Exited with exit code %" PRId64 ". The CPU time used is %.1f seconds.",
                         result->exit_status, seconds);
    else
        report_paragraph(report, moment, "Exited.");
    report_paragraph(report, moment, "Completed <exit>%s%s.", reason ? "; " : "",
                     text_or(reason, ""));
    if (result->reason)
        report_paragraph(report, moment, "Reason <%s>.", result->reason);
}

static void print_limits(const struct lsf_entry *entry)
{
    double seconds = request_limit(&entry->job->spec.request, RESOURCE_H_RT);
    if (isfinite(seconds))
        printf("\n RUNLIMIT\n %.1f min\n", seconds / SECONDS_PER_MINUTE);
    if (isfinite(job_memory_limit(entry)))
        printf("\n MEMLIMIT\n %.0f M\n", job_memory_limit(entry) / MIB);
}

static void print_start(const struct report *report)
{
    const struct lsf_entry *entry = report->entry;
    struct texts hosts = { 0 };
    lsf_entry_hosts(entry, &hosts);
    char *list = texts_join(&hosts, "> <");
    struct buffer text = { 0 };
    buffer_printf(&text, "Started on <%s>", list);
    add_item(&text, "Execution CWD", entry->job->spec.directory);
    report_paragraph(report, entry->result.start_time, "%s;", text.data);
    buffer_clear(&text);
    free(list);
    texts_clear(&hosts);
}

void report_job(const struct report *report, const struct texts *reasons)
{
    const struct lsf_entry *entry = report->entry;
    const struct usage *usage = &entry->result.usage;
    report_submission(report, true);
    print_limits(entry);
    if (entry->result.start_time)
        print_start(report);
    if (entry->state & STATES_STARTED)
        printf("%*sThe CPU time used is %.0f seconds.\n", INDENT, "", usage_cpu_seconds(usage));
    if (entry->state & STATES_FINISHED)
        report_end(report, &entry->result);
    if (reasons->count)
        puts(entry->state & STATES_WAITING ? " PENDING REASONS:" : " SUSPENDING REASONS:");
    ARRAY_EACH(reason, reasons)
        say(" %s;", *reason);
    if (usage->max_resident_bytes)
        printf("\n MEMORY USAGE:\n MAX MEM: %.0f Mbytes;\n",
               (double)usage->max_resident_bytes / MIB);
}

void report_separate(void)
{
    put_rule('-', LINE_WIDTH - 1);
}
