#include "sched/forecast.h"

#include <sys/param.h>

#include "sched/booking.h"
#include "sched/candidates.h"

/* Each task that is planned costs some searches of every queue instance. */
enum {
    MOST_TASKS = 300,
    FEWEST_TASKS = 4,
    TASKS_TIMES_INSTANCES = 10000
};

/* Returns whether the limit allows for all its tasks. */
static bool plan_tasks(struct bookings *bookings, struct backlog *backlog, struct match match,
                       int64_t tasks, size_t limit)
{
    for (; tasks > 0 && bookings->count < limit; tasks--) {
        int64_t start = bookings_add(bookings, backlog, match);
        if (!start)
            return true;
        match.stretch.from = start;
    }
    return tasks == 0;
}

/* Returns whether it got as far as the job. */
static bool plan_ahead_of(struct bookings *bookings, struct backlog *backlog,
                          const struct drover_job *wanted, int64_t now, ready_count *count)
{
    size_t limit = TASKS_TIMES_INSTANCES / MAX(backlog->cluster->instances.count, 1);
    limit = MIN(MAX(limit, (size_t)FEWEST_TASKS), (size_t)MOST_TASKS);
    struct candidates candidates = candidates_create(backlog, now, true);
    struct drover_job *job;
    while ((job = candidates_take(&candidates)) && job != wanted) {
        struct match match = booking_match(backlog, job, now);
        struct trial *trial = &job->bucket->shape->trial;
        bool competes = match.need->reservation == wanted->bucket->shape->need.reservation;
        trial->is_closed = trial->is_closed || !competes || !booking_is_possible(match);
        if (trial->is_closed)
            continue;
        if (!plan_tasks(bookings, backlog, match, count(job), limit))
            break;
        candidates_offer_next(&candidates, job, INT64_MAX);
    }
    candidates_clear(&candidates);
    return job == wanted;
}

struct forecast forecast_start(struct backlog *backlog, const struct drover_job *job, int64_t now,
                               ready_count *count)
{
    struct forecast forecast = { .outcome = FORECAST_NEVER };
    if (!booking_is_possible(booking_match(backlog, job, now)))
        return forecast;
    struct bookings bookings = { 0 };
    bool reached = plan_ahead_of(&bookings, backlog, job, now, count);
    forecast.tasks_ahead = (int64_t)bookings.count;
    if (!reached)
        forecast.outcome = FORECAST_TOO_FAR;
    else if ((forecast.start = bookings_add(&bookings, backlog, booking_match(backlog, job, now))))
        forecast.outcome =
            forecast.start - now < UNKNOWN_DURATION / 2 ? FORECAST_KNOWN : FORECAST_UNLIMITED;
    bookings_clear(&bookings, backlog);
    return forecast;
}
