#include "drmaa/job_id.h"

int job_id_parse(const char *text, struct job_id *id, struct diagnosis out)
{
    *id = (struct job_id){ 0 };
    if (!text)
        return REFUSE(out, DRMAA_ERRNO_INVALID_ARGUMENT, "the job's id is NULL");
    size_t length = strcspn(text, ".");
    char *job = xmemdup(text, length);
    struct drover_error err;
    bool is_valid =
        parse_integer(job, 1, INT64_MAX, &id->job, &err) == 0 &&
        (!text[length] || parse_integer(text + length + 1, 1, TASK_MAX, &id->task, &err) == 0);
    free(job);
    if (is_valid)
        return DRMAA_ERRNO_SUCCESS;
    return REFUSE(out, DRMAA_ERRNO_INVALID_ARGUMENT,
                  "\"%.80s\" is not a job's id; write JOB or JOB.TASK", text);
}

struct label job_id_format(struct job_id id)
{
    return job_task_label(id.job, id.task != 0, id.task);
}
