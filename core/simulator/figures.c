#include "simulator/figures.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/map.h"

/* In a bounded slowdown, a shorter job counts as this long. */
#define SLOWDOWN_BOUND_SECONDS 10.0

static double seconds_of(int64_t milliseconds)
{
    return (double)milliseconds / MS_PER_SECOND;
}

static double ratio(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

static void add_to_mean(double *mean, double value, int64_t count)
{
    *mean += (value - *mean) / (double)count;
}

static void add_job(struct measures *measures, const struct traced_job *job)
{
    double wait = seconds_of(job->start_time - job->submit_time);
    double run = seconds_of(job->run_time);
    double slowdown = fmax(1, (wait + run) / fmax(run, SLOWDOWN_BOUND_SECONDS));
    measures->jobs++;
    measures->slot_seconds += run * (double)job->slots;
    measures->max_wait = fmax(measures->max_wait, wait);
    measures->max_response = fmax(measures->max_response, wait + run);
    add_to_mean(&measures->mean_wait, wait, measures->jobs);
    add_to_mean(&measures->mean_response, wait + run, measures->jobs);
    add_to_mean(&measures->mean_slowdown, slowdown, measures->jobs);
}

static struct measures *measures_of(struct map *users, const char *user)
{
    struct measures *measures = map_get_text(users, user);
    if (!measures) {
        measures = xalloc(sizeof *measures);
        measures->user = user;
        map_put_text(users, user, measures);
    }
    return measures;
}

static int compare_shares(const void *a, const void *b)
{
    const struct measures *left = a;
    const struct measures *right = b;
    if (left->share > right->share)
        return -1;
    return left->share < right->share ? 1 : strcmp(left->user, right->user);
}

static void measure_users(struct figures *figures, const struct workload *workload)
{
    struct map users = { 0 };
    ARRAY_EACH(job, &workload->jobs)
        if (job->start_time)
            add_job(measures_of(&users, job->user), job);
    size_t position = 0;
    for (struct measures *user; (user = map_next(&users, &position));) {
        user->share = ratio(user->slot_seconds, figures->all.slot_seconds);
        *ARRAY_PUSH(&figures->users) = *user;
        free(user);
    }
    map_clear(&users);
    ARRAY_SORT(&figures->users, compare_shares);
}

/* The least wait that so many percent of the jobs did not exceed. */
static double percentile(const struct integers *sorted, size_t percent)
{
    return sorted->count ? seconds_of(sorted->items[(sorted->count * percent - 1) / 100]) : 0;
}

struct figures figures_measure(const struct workload *workload, int64_t slots)
{
    struct figures figures = { 0 };
    struct integers waits = { 0 };
    ARRAY_EACH(job, &workload->jobs) {
        if (!job->start_time) {
            figures.never_started++;
            continue;
        }
        add_job(&figures.all, job);
        *ARRAY_PUSH(&waits) = job->start_time - job->submit_time;
        figures.begin = figures.begin ? figures.begin : job->submit_time;
        figures.end = MAX(figures.end, job->start_time + job->run_time);
    }
    ARRAY_SORT(&waits, compare_integers);
    figures.median_wait = percentile(&waits, 50);
    figures.p95_wait = percentile(&waits, 95);
    ARRAY_CLEAR(&waits);
    figures.span = seconds_of(figures.end - figures.begin);
    figures.utilisation = ratio(figures.all.slot_seconds, figures.span * (double)slots);
    measure_users(&figures, workload);
    return figures;
}

void figures_clear(struct figures *figures)
{
    ARRAY_CLEAR(&figures->users);
}
