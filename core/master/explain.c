#include "master/explain.h"

#include <inttypes.h>

#include "master/demands.h"
#include "master/retries.h"
#include "sched/booking.h"
#include "sched/forecast.h"

static void explain_blockers(const struct job *job, struct texts *reasons)
{
    int64_t flags = job_waiting_flags(job);
    ARRAY_EACH(span, &job->waiting->spans)
        flags |= span->flags;
    if (flags & TASK_ERROR)
        texts_add(reasons, "Job is in error state");
    if (flags & TASK_MANUAL_HOLDS)
        texts_add(reasons, "Job is in hold state");
    if (flags & (TASK_HOLD_JOB | TASK_HOLD_ARRAY))
        texts_add(reasons, "Job is waiting for its predecessors");
    if (flags & TASK_HOLD_TIME)
        texts_adopt(reasons, xformat("Job may not start before %s",
                                     clock_format(job_delayed_until(job), TIME_LONG).text));
    if (job_is_too_scattered(job))
        texts_add(reasons, "Job has too many blocked tasks to go on; clear or delete them");
    int64_t most = job_terms(job)->max_running;
    if (most && job->running >= most)
        texts_adopt(reasons, xformat("Job runs the %" PRId64 " tasks that -tc allows", most));
}

static void explain_room(struct state *state, const struct job *job,
                         const struct job_record *record, bool is_acquiring, struct texts *reasons)
{
    /* The job's own request, since its shape's has a rounded run time. */
    struct need need;
    need_init(&need, state->cluster, &record->spec.request, record);
    struct match match = booking_match(state->backlog, &job->sched, clock_now());
    match.need = &need;
    bool fits = !match_explain(&match, reasons) && !is_acquiring;
    need_clear(&need);
    const struct integers *reserved = &state->backlog->reserved;
    if (fits && reserved->count)
        texts_adopt(reasons,
                    xformat("Job fits, but would delay job %" PRId64
                            "%s, for which room is kept; a shorter h_rt may let it go first",
                            reserved->items[0], reserved->count > 1 ? " or another" : ""));
    else if (fits)
        texts_add(reasons, "Job fits, but may not pass a job ahead of it");
}

static int64_t count_ready(const struct drover_job *scheduled)
{
    const struct job *job = CONTAINER_OF(scheduled, struct job, sched);
    int64_t count = 0;
    ARRAY_EACH(span, &job->waiting->spans)
        if (!(span->flags & TASK_BLOCKERS))
            count += (span->last - span->first) / job->waiting->step + 1;
    return count;
}

static void estimate(struct state *state, const struct job *job, struct texts *reasons)
{
    int64_t now = clock_now();
    struct forecast forecast = forecast_start(state->backlog, &job->sched, now, count_ready);
    if (forecast.outcome == FORECAST_KNOWN)
        texts_adopt(reasons,
                    xformat("Estimated start: %s, in %s, behind %" PRId64 " waiting task%s",
                            clock_format(forecast.start, TIME_ISO).text,
                            format_duration((double)(forecast.start - now) / MS_PER_SECOND).text,
                            forecast.tasks_ahead, forecast.tasks_ahead == 1 ? "" : "s"));
    else if (forecast.outcome == FORECAST_UNLIMITED)
        texts_add(reasons, "No estimated start: it waits for jobs that have no h_rt");
    else if (forecast.outcome == FORECAST_TOO_FAR)
        texts_adopt(reasons,
                    xformat("No estimated start: more than %" PRId64 " tasks are ahead of it",
                            forecast.tasks_ahead));
}

void explain_wait(struct state *state, const struct job *job, const struct job_record *record,
                  bool estimates, struct texts *reasons)
{
    if (job->waiting->spans.count == 0)
        return;
    bool is_ready = lineup_holds(&job->sched.node);
    bool is_acquiring = demands_explain(job, reasons);
    if (is_ready)
        explain_room(state, job, record, is_acquiring, reasons);
    retries_explain(job, reasons);
    explain_blockers(job, reasons);
    int64_t most = state->cluster->job_limits.running_tasks;
    if (most && job->running >= most)
        texts_adopt(reasons,
                    xformat("Job runs the %" PRId64 " tasks that max_aj_instances allows", most));
    if (is_ready && estimates && !is_acquiring)
        estimate(state, job, reasons);
}
