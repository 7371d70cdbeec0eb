#include "simulator/workload.h"

#include <sys/param.h>

#include "base/clock.h"

static int compare_submissions(const void *a, const void *b)
{
    const struct traced_job *left = a;
    const struct traced_job *right = b;
    int order = compare_integers(&left->submit_time, &right->submit_time);
    if (!order)
        order = compare_integers(&left->id, &right->id);
    return order ? order : compare_integers(&left->task, &right->task);
}

void workload_sort(struct workload *workload)
{
    ARRAY_SORT(&workload->jobs, compare_submissions);
}

void traced_job_request_time(struct traced_job *job, int64_t milliseconds)
{
    double seconds = (double)MAX(milliseconds, MS_PER_SECOND) / MS_PER_SECOND;
    settings_remove(&job->request.hard, "s_rt");
    settings_put(&job->request.hard, "h_rt", label_format("%.15g", seconds).text);
}

void workload_make_exact(struct workload *workload)
{
    ARRAY_EACH(job, &workload->jobs)
        traced_job_request_time(job, job->run_time);
}

void workload_clear(struct workload *workload)
{
    ARRAY_EACH(job, &workload->jobs) {
        free(job->name);
        free(job->user);
        free(job->group);
        free(job->project);
        record_clear(&request_schema, &job->request);
    }
    ARRAY_CLEAR(&workload->jobs);
}
