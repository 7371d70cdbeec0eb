#include "cli/lsf/job_fields.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "base/clock.h"
#include "cli/lsf/table.h"
#include "model/lsf_words.h"

const char job_fields[] =
    "jobid/id jobindex stat user user_group/ugroup queue job_name/name job_description/description "
    "proj_name/project job_group/group dependency command/cmd pre_exec_command/pre_cmd "
    "post_exec_command/post_cmd exit_code exit_reason pend_reason from_host first_host exec_host "
    "nexec_host slots nalloc_slot min_req_proc max_req_proc submit_time start_time finish_time "
    "pend_time run_time time_left runtimelimit cpu_used mem max_mem memlimit swap "
    "effective_resreq/eresreq combined_resreq/cresreq input_file output_file error_file sub_cwd "
    "exec_cwd";

static void put_text(struct settings *row, const char *field, const char *text)
{
    if (text)
        settings_put(row, field, text);
}

/* Frees the text. */
static void put_owned(struct settings *row, const char *field, char *text)
{
    put_text(row, field, text);
    free(text);
}

void job_fields_put_basic(struct settings *row, const struct lsf_entry *entry, int64_t task)
{
    const struct lsf_job *job = entry->job;
    row_put(row, "jobid", "%" PRId64, job->id);
    put_text(row, "user", job->owner);
    put_text(row, "stat", lsf_state_name(entry->state));
    put_text(row, "queue", lsf_entry_queue(entry).text);
    put_text(row, "from_host", job->spec.submit_host);
    put_owned(row, "job_name", lsf_entry_name(entry, task));
    put_text(row, "submit_time", lsf_short_time(job->submit_time).text);
    struct texts hosts = { 0 };
    lsf_entry_hosts(entry, &hosts);
    if (hosts.count)
        put_owned(row, "exec_host", texts_join(&hosts, ":"));
    texts_clear(&hosts);
}

double job_memory_limit(const struct lsf_entry *entry)
{
    return request_limit(&entry->job->spec.request, RESOURCE_H_RSS) * (double)entry->slots;
}

char *job_requirements(const struct job_spec *spec)
{
    struct texts strings = { 0 };
    ARRAY_EACH(option, &spec->dialect.typed)
        if (text_equal(option->name, "-R"))
            texts_add(&strings, option->value);
    char *all = strings.count ? texts_join(&strings, " ") : NULL;
    texts_clear(&strings);
    return all;
}

static void put_path(struct settings *row, const char *field, const char *path, int64_t job,
                     int64_t index)
{
    if (path)
        put_owned(row, field, lsf_expand_path(path, job, index));
}

static void put_submission(struct settings *row, const struct lsf_entry *entry, int64_t index)
{
    const struct job_spec *spec = &entry->job->spec;
    put_text(row, "user_group", spec->project);
    put_text(row, "proj_name", lsf_entry_project(entry));
    put_text(row, "job_description", settings_get(&spec->dialect.typed, "-Jd"));
    put_text(row, "job_group", settings_get(&spec->dialect.typed, "-g"));
    put_text(row, "dependency", spec->depend);
    put_owned(row, "command", spec->command ? lsf_job_command(spec) : NULL);
    put_text(row, "pre_exec_command", spec->pre_command);
    put_text(row, "post_exec_command", spec->post_command);
    put_owned(row, "effective_resreq", job_requirements(spec));
    put_owned(row, "combined_resreq", job_requirements(spec));
    put_path(row, "input_file", spec->stdin_path, entry->job->id, index);
    put_path(row, "output_file", spec->stdout_path, entry->job->id, index);
    put_path(row, "error_file", spec->stderr_path, entry->job->id, index);
    put_text(row, "sub_cwd", spec->submit_directory);
    row_put(row, "min_req_proc", "%" PRId64, request_slots(&spec->request));
    row_put(row, "max_req_proc", "%" PRId64, MAX(spec->request.max_slots, 1));
    if (isfinite(job_memory_limit(entry)))
        row_put(row, "memlimit", "%.0f M", job_memory_limit(entry) / MIB);
}

static void put_times(struct settings *row, const struct lsf_entry *entry)
{
    const struct step_result *result = &entry->result;
    int64_t waited_until = result->start_time ? result->start_time : result->end_time;
    int64_t waited = (waited_until ? waited_until : clock_now()) - entry->job->submit_time;
    double limit = request_limit(&entry->job->spec.request, RESOURCE_H_RT);
    row_put(row, "pend_time", "%" PRId64, MAX(waited, 0) / MS_PER_SECOND);
    row_put(row, "run_time", "%" PRId64 " second(s)", lsf_entry_run_seconds(entry));
    if (result->start_time)
        put_text(row, "start_time", lsf_short_time(result->start_time).text);
    if (result->end_time)
        row_put(row, "finish_time", "%s L", lsf_short_time(result->end_time).text);
    if (isfinite(limit))
        row_put(row, "runtimelimit", "%.1f", limit / SECONDS_PER_MINUTE);
    if (limit < INT32_MAX && (entry->state & STATES_STARTED)) {
        int64_t minutes =
            MAX((int64_t)limit - lsf_entry_run_seconds(entry), 0) / SECONDS_PER_MINUTE;
        row_put(row, "time_left", "%" PRId64 ":%02" PRId64 " L", minutes / MINUTES_PER_HOUR,
                minutes % MINUTES_PER_HOUR);
    }
}

static void put_run(struct settings *row, const struct lsf_entry *entry)
{
    const struct usage *usage = &entry->result.usage;
    put_text(row, "first_host", entry->host);
    put_text(row, "exec_cwd", entry->job->spec.directory);
    row_put(row, "nexec_host", "%zu", MAX(entry->grants.count, 1));
    row_put(row, "slots", "%" PRId64, entry->slots);
    row_put(row, "nalloc_slot", "%" PRId64, entry->slots);
    row_put(row, "cpu_used", "%.1f second(s)", usage_cpu_seconds(usage));
    row_put(row, "mem", "%.0f Mbytes", (double)usage->max_resident_bytes / MIB);
    row_put(row, "max_mem", "%.0f Mbytes", (double)usage->max_resident_bytes / MIB);
    row_put(row, "swap", "%.0f Mbytes", (double)usage->max_virtual_bytes / MIB);
}

void job_fields_put_rest(struct settings *row, const struct lsf_entry *entry, int64_t task)
{
    int64_t index = lsf_entry_index(entry, task);
    row_put(row, "jobindex", "%" PRId64, index);
    put_submission(row, entry, index);
    put_times(row, entry);
    if (entry->host)
        put_run(row, entry);
    if (entry->state != STATE_EXIT)
        return;
    put_text(row, "exit_reason", lsf_exit_reason(&entry->result, entry->job->owner));
    if (entry->result.start_time)
        row_put(row, "exit_code", "%" PRId64, entry->result.exit_status);
}
