/* drmaa_run_job and drmaa_run_bulk_jobs. */
#include "drmaa/lists.h"
#include "drmaa/session.h"
#include "drmaa/template.h"
#include "drmaa/translation.h"
#include "libdrover/blame.h"
#include "libdrover/compose.h"

/* Files are read and verifiers run, which other threads need not wait for. */
static int compose_unlocked(const struct drmaa_session *session,
                            const drmaa_job_template_t *job_template, struct task_range tasks,
                            struct job_options *options, struct drover_error *err)
{
    library_unlock();
    drmaa_job_template_t *copy = template_copy(job_template);
    int status = translate_template(session->root, copy, tasks, options, err);
    template_destroy(copy);
    library_lock();
    return status;
}

static int send_job(struct drmaa_session *session, struct job_options *options, int64_t *job,
                    struct drover_error *err)
{
    struct job_spec *spec = &options->submission.spec;
    options->submission.drmaa_session = session->id;
    struct receipt receipt;
    struct drover_client *client = session_borrow_client(session);
    int status =
        client_ask(client, MESSAGE_SUBMIT, &options->submission, MESSAGE_RECEIPT, &receipt, err);
    session_return_client(session, client);
    if (status < 0)
        blame_locate(options, err);
    else if (!receipt.job)
        status = INVALID(err, "a verifier has made it \"-w v\" or \"-w p\", which makes no job");
    if (receipt.name) /* the server's verifier may have changed them */
        spec->tasks = receipt.tasks;
    if (status == 0)
        roster_expect(&session->roster, receipt.job, job_is_array(spec), job_tasks(spec));
    *job = receipt.job;
    record_clear(&receipt_schema, &receipt);
    return status;
}

/* `*tasks` is empty for a job that is no array, and becomes what was accepted. */
static int submit(const drmaa_job_template_t *job_template, struct task_range *tasks, int64_t *job,
                  struct diagnosis out)
{
    struct drmaa_session *session;
    int code = session_enter(&session, out);
    if (code)
        return code;
    struct job_options options = { 0 };
    struct drover_error err;
    if (compose_unlocked(session, job_template, *tasks, &options, &err) < 0 ||
        send_job(session, &options, job, &err) < 0)
        code = refuse_for(out, &err, DRMAA_ERRNO_DENIED_BY_DRM);
    session_leave(session);
    *tasks = job_tasks(&options.submission.spec);
    job_options_clear(&options);
    return code;
}

int drmaa_run_job(char *job_id, size_t job_id_size, const drmaa_job_template_t *job_template,
                  char *diagnosis, size_t diagnosis_size)
{
    if (!job_id || !job_template)
        return REFUSE_NULL(DIAGNOSIS);
    struct job_id id = { 0 };
    int code = submit(job_template, &(struct task_range){ 0 }, &id.job, DIAGNOSIS);
    if (code)
        return code;
    struct label label = job_id_format(id);
    /* Part of an id would be another job's. */
    if (strlen(label.text) >= job_id_size)
        return REFUSE(DIAGNOSIS, DRMAA_ERRNO_INVALID_ARGUMENT,
                      "job %s is submitted, but the buffer is too small for its id", label.text);
    copy_out(job_id, job_id_size, label.text);
    return DRMAA_ERRNO_SUCCESS;
}

int drmaa_run_bulk_jobs(drmaa_job_ids_t **job_ids, const drmaa_job_template_t *job_template,
                        unsigned first, unsigned last, int step, char *diagnosis,
                        size_t diagnosis_size)
{
    if (!job_ids || !job_template)
        return REFUSE_NULL(DIAGNOSIS);
    struct task_range tasks = { first, last, step };
    if (!task_range_is_valid(&tasks))
        return REFUSE(DIAGNOSIS, DRMAA_ERRNO_INVALID_ARGUMENT,
                      "%u to %u by %d is no range of tasks; count upwards, from 1 or more", first,
                      last, step);
    tasks.last = tasks.first + (task_range_count(&tasks) - 1) * tasks.step;
    int64_t job = 0;
    int code = submit(job_template, &tasks, &job, DIAGNOSIS);
    if (!code)
        *job_ids = list_of_tasks(job, tasks);
    return code;
}
