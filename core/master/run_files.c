#include "master/run_files.h"

#include <inttypes.h>
#include <string.h>

#include "master/rows.h"
#include "wire/codec.h"

static void copy_file_settings(struct job_spec *to, const struct job_spec *from)
{
    to->name = from->name;
    to->directory = from->directory;
    to->stdout_path = from->stdout_path;
    to->stderr_path = from->stderr_path;
    to->merge_stderr = from->merge_stderr;
    to->stage_in = from->stage_in;
    to->stage_out = from->stage_out;
}

static struct bytes encode_file_settings(const struct job_spec *spec)
{
    struct job_spec settings = { 0 };
    copy_file_settings(&settings, spec);
    return codec_encode_bytes(&job_spec_schema, &settings);
}

void run_files_keep(struct state *state, struct job *job, const struct job_spec *old,
                    const struct job_spec *altered)
{
    struct bytes before = encode_file_settings(old);
    struct bytes after = encode_file_settings(altered);
    bool differ = before.size != after.size || memcmp(before.data, after.data, before.size) != 0;
    struct run *run;
    TAILQ_FOREACH(run, &job->runs, in_job) {
        if (differ && !run->record.file_settings.size) {
            run->record.file_settings = bytes_copy(before.data, before.size);
            rows_save_run(state, run);
        }
    }
    bytes_clear(&before);
    bytes_clear(&after);
}

static void number_directory(struct job_record *job, int64_t task)
{
    char **directory = &job->spec.directory;
    if (!job->drmaa_session || !*directory)
        return;
    char *numbered =
        text_substitute(*directory, JOB_TASK_PLACEHOLDER, label_format("%" PRId64, task).text);
    free(*directory);
    *directory = numbered;
}

static void restore_file_settings(struct job_record *job, const struct bytes *encoded)
{
    struct job_spec kept;
    struct drover_error impossible; /* a master encoded it */
    if (!encoded->size ||
        codec_decode(&job_spec_schema, encoded->data, encoded->size, &kept, &impossible) < 0)
        return;
    /* The two change places, so that each is freed once. */
    struct job_spec present = job->spec;
    copy_file_settings(&job->spec, &kept);
    copy_file_settings(&kept, &present);
    record_clear(&job_spec_schema, &kept);
}

void run_files_read_job(const struct run *run, struct job_record *job)
{
    job_read_record(run->job, job);
    restore_file_settings(job, &run->record.file_settings);
    number_directory(job, run->record.task);
}
