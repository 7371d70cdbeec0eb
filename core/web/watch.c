#include "web/watch.h"

#include <sys/param.h>

#include "base/clock.h"
#include "base/log.h"

enum {
    /* A big or busy master is slow to list its jobs, and is then asked less often. */
    REST_PER_READING = 19,
    LONGEST_REST_MS = 60000
};

/* Leaves what was shown before in the arguments, to be freed outside the lock. */
static void show(struct watch *watch, struct snapshot *snapshot, struct census *census)
{
    struct snapshot old_snapshot = watch->snapshot;
    struct census old_census = watch->census;
    watch->snapshot = *snapshot;
    watch->census = *census;
    *snapshot = old_snapshot;
    *census = old_census;
    series_record(&watch->series, watch->snapshot.time, &watch->census.queues);
}

/* One slow reading may have met a slow disk, which is no reason to look away for a minute. */
static int64_t lasting_cost(const struct watch *watch)
{
    int64_t least = watch->durations[0];
    for (size_t i = 1; i < WATCH_DURATIONS; i++)
        least = MIN(least, watch->durations[i]);
    return least;
}

static void note_reading(struct watch *watch, int64_t duration, const char *fault)
{
    watch->durations[watch->readings % WATCH_DURATIONS] = fault ? 0 : duration;
    int64_t earned = MIN(lasting_cost(watch) * REST_PER_READING, LONGEST_REST_MS);
    watch->rest = MAX(watch->interval, earned);
    watch->readings++;
    watch->reading_time += duration;
    text_replace(&watch->fault, fault);
}

static void log_change(const struct watch *watch, const struct drover_error *failure)
{
    if (failure && !watch->fault && failure->code != DROVER_ERROR_CANCELLED && watch->readings)
        log_warning("%s", failure->message);
    if (!failure && watch->fault)
        log_info("the master answers again");
}

int watch_read(struct watch *watch, struct drover_client *client, struct drover_error *err)
{
    struct snapshot snapshot = { 0 };
    struct endings news;
    struct census census = { 0 };
    int64_t began = clock_monotonic();
    /* In this order, a task that ends meanwhile misses one reading, and is never listed twice. */
    int status = endings_read(client, &watch->endings, &news, err);
    if (status == 0)
        status = snapshot_read(client, &snapshot, err);
    int64_t duration = clock_monotonic() - began;
    if (status == 0)
        census = census_take(&snapshot);
    log_change(watch, status < 0 ? err : NULL);

    pthread_mutex_lock(&watch->lock);
    note_reading(watch, duration, status < 0 ? err->message : NULL);
    if (status == 0) {
        show(watch, &snapshot, &census);
        endings_merge(&watch->endings, &news);
    }
    pthread_mutex_unlock(&watch->lock);

    endings_clear(&news);
    census_clear(&census);
    snapshot_clear(&snapshot);
    return status;
}

void watch_clear(struct watch *watch)
{
    series_clear(&watch->series);
    endings_clear(&watch->endings);
    census_clear(&watch->census);
    snapshot_clear(&watch->snapshot);
    text_replace(&watch->fault, NULL);
}
