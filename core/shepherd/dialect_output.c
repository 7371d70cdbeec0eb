#include "shepherd/dialect_output.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/paths.h"
#include "model/lsf_words.h"
#include "model/outlet.h"
#include "shepherd/identity.h"
#include "shepherd/streams.h"

#define RULE "------------------------------------------------------------\n"
#define USAGE_LINE "    %-45s"

enum {
    FILE_SECONDS = 10 /* the file may be on a server that is gone */
};

/* The files of a job that stages them are on another host. */
static bool has_files(const struct shepherd *shepherd)
{
    const struct job_spec *spec = &shepherd->start.job.spec;
    return shepherd_has_script(shepherd) && !spec->interactive && !job_stages_files(spec);
}

static void empty_stream(const struct start *start, int stream)
{
    char *path = streams_path(start, stream);
    /* A file that is missing or cannot be written is met, and reported, when the job opens it. */
    int ignored = truncate(path, 0);
    (void)ignored;
    free(path);
}

static void empty_streams(const void *context)
{
    const struct start *start = context;
    alarm(FILE_SECONDS);
    if (start->job.spec.dialect.overwrites_stdout)
        empty_stream(start, STDOUT_FILENO);
    if (start->job.spec.dialect.overwrites_stderr)
        empty_stream(start, STDERR_FILENO);
}

void dialect_empty_output(const struct shepherd *shepherd)
{
    const struct dialect *dialect = &shepherd->start.job.spec.dialect;
    if ((dialect->overwrites_stdout || dialect->overwrites_stderr) && has_files(shepherd))
        identity_run_as(&shepherd->start.login, empty_streams, &shepherd->start);
}

static void add_heading(const struct shepherd *shepherd, struct buffer *report)
{
    const struct start *start = &shepherd->start;
    const struct job_spec *spec = &start->job.spec;
    const struct step_result *result = &shepherd->main.result;
    struct label brackets = label_format("[%" PRId64 "]", lsf_job_index(spec, start->task));
    const char *index = job_is_array(spec) ? brackets.text : "";
    struct buffer name = { 0 };
    text_add_printable(&name, lsf_job_name(spec));
    buffer_add_text(&name, index);
    buffer_printf(report, "\n" RULE "Sender: Drover <%s>\n", shepherd_host(shepherd));
    buffer_printf(report, "Subject: Job %" PRId64 "%s: <%s> in cluster <" CLUSTER_NAME "> %s\n\n",
                  start->job.id, index, name.data, lsf_is_done(result) ? "Done" : "Exited");
    buffer_printf(report,
                  "Job <%s> was submitted from host <%s> by user <%s> in cluster <" CLUSTER_NAME
                  "> at %s\n",
                  name.data, text_or(spec->submit_host, ""), start->login.name,
                  clock_format(start->job.submit_time, TIME_LONG).text);
    buffer_printf(report,
                  "Job was executed on host(s) <%s>, in queue <%s>, as user <%s> in cluster "
                  "<" CLUSTER_NAME "> at %s\n",
                  shepherd_host(shepherd), start_grant(start)->queue, start->login.name,
                  clock_format(result->start_time, TIME_LONG).text);
    buffer_printf(report, "<%s> was used as the home directory.\n", start->login.home);
    buffer_printf(report, "<%s> was used as the working directory.\n", streams_directory(start));
    buffer_printf(report, "Started at %s\n", clock_format(result->start_time, TIME_LONG).text);
    buffer_printf(report, "Terminated at %s\n\n", clock_format(result->end_time, TIME_LONG).text);
    buffer_clear(&name);
}

/* Scripts find the outcome two lines above "Resource usage summary:". */
static void add_outcome(const struct shepherd *shepherd, struct buffer *report)
{
    const struct step_result *result = &shepherd->main.result;
    const char *reason = lsf_exit_reason(result, shepherd->start.login.name);
    if (reason)
        buffer_printf(report, "%s.\n", reason);
    if (lsf_is_done(result))
        buffer_add_text(report, "Successfully completed.\n");
    else
        buffer_printf(report, "Exited with exit code %" PRId64 ".\n", result->exit_status);
    int64_t submitted = shepherd->start.job.submit_time;
    buffer_add_text(report, "\nResource usage summary:\n\n");
    buffer_printf(report, USAGE_LINE "%.2f sec.\n",
                  "CPU time :", usage_cpu_seconds(&result->usage));
    buffer_printf(report, USAGE_LINE "%.0f MB\n",
                  "Max Memory :", (double)result->usage.max_resident_bytes / MIB);
    buffer_printf(report, USAGE_LINE "%" PRId64 " sec.\n",
                  "Run time :", (result->end_time - result->start_time) / MS_PER_SECOND);
    buffer_printf(report, USAGE_LINE "%" PRId64 " sec.\n",
                  "Turnaround time :", (result->end_time - submitted) / MS_PER_SECOND);
    buffer_add_text(report, "\nThe output (if any) is above this job summary.\n\n");
}

static void write_report(const void *context)
{
    const struct shepherd *shepherd = context;
    alarm(FILE_SECONDS);
    struct buffer report = { 0 };
    add_heading(shepherd, &report);
    add_outcome(shepherd, &report);
    char *path = streams_path(&shepherd->start, STDOUT_FILENO);
    int fd = streams_open_output(path, false);
    if (fd >= 0)
        write_all(fd, report.data, report.size);
    close_fd(&fd);
    free(path);
    buffer_clear(&report);
}

void dialect_write_report(const struct shepherd *shepherd)
{
    bool has_run = shepherd->outcome == RUN_ENDED && shepherd->main.result.start_time;
    if (shepherd->start.job.spec.dialect.wants_report && has_run && has_files(shepherd))
        identity_run_as(&shepherd->start.login, write_report, shepherd);
}
