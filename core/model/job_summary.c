#include "model/job_summary.h"

#include <inttypes.h>
#include <sys/param.h>

#include "base/clock.h"

#define RECORD struct job_summary
SCHEMA(job_summary, FIELD(1, succeeded), FIELD(2, failed), FIELD(3, deleted),
       FIELD(4, failed_tasks), MOMENT(5, start_time), FIELD(6, wall_seconds), FIELD(7, cpu_seconds),
       FIELD(8, max_resident_bytes));
#undef RECORD

void job_summary_add_usage(struct job_summary *summary, const struct step_result *result,
                           const struct usage *usage)
{
    if (!result->start_time)
        return;
    if (!summary->start_time || result->start_time < summary->start_time)
        summary->start_time = result->start_time;
    summary->wall_seconds += (double)MAX(result->end_time - result->start_time, 0) / MS_PER_SECOND;
    summary->cpu_seconds += usage_cpu_seconds(usage);
    summary->max_resident_bytes = MAX(summary->max_resident_bytes, usage->max_resident_bytes);
}

void job_summary_add_ending(struct job_summary *summary, int64_t task,
                            const struct step_result *result)
{
    if (!result->failed && !result->exit_status) {
        summary->succeeded++;
        return;
    }
    if (++summary->failed > SUMMARY_MAX_NAMED)
        return;
    char *before = summary->failed_tasks;
    summary->failed_tasks = xformat("%s%s%" PRId64, text_or(before, ""), before ? "," : "", task);
    free(before);
}
