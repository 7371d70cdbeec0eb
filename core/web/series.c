#include "web/series.h"

#include "base/clock.h"

#define MINUTE (60 * MS_PER_SECOND)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)
#define WEEK (7 * DAY)

const char *const series_span_names[] = { "10m", "1h", "1d", "1w", NULL };
static const int64_t span_lengths[SERIES_SPANS] = { 10 * MINUTE, HOUR, DAY, WEEK };

struct sums {
    int64_t running;
    int64_t waiting;
};

/* One queue's sums over the readings of each step. */
struct series_track {
    char *queue;
    int64_t last_seen;
    struct sums sums[SERIES_SPANS][SERIES_POINTS];
};

static int64_t step_length(int span)
{
    return span_lengths[span] / SERIES_POINTS;
}

static struct series_track *track_of(struct series *series, const char *queue)
{
    ARRAY_EACH(track, &series->tracks)
        if (text_equal((*track)->queue, queue))
            return *track;
    struct series_track *track = xalloc(sizeof *track);
    track->queue = xstrdup(queue);
    *ARRAY_PUSH(&series->tracks) = track;
    return track;
}

static void destroy_track(struct series_track *track)
{
    free(track->queue);
    free(track);
}

/* Counts a reading, and gives its place in the ring. */
static size_t enter_step(struct series *series, int span, int64_t time)
{
    int64_t number = time / step_length(span);
    size_t place = (size_t)(number % SERIES_POINTS);
    struct series_step *step = &series->steps[span][place];
    if (step->number != number) {
        *step = (struct series_step){ .number = number };
        ARRAY_EACH(track, &series->tracks)
            (*track)->sums[span][place] = (struct sums){ 0 };
    }
    step->readings++;
    return place;
}

static void forget_removed_queues(struct series *series, int64_t now)
{
    size_t kept = 0;
    ARRAY_EACH(track, &series->tracks) {
        if (now - (*track)->last_seen > WEEK)
            destroy_track(*track);
        else
            series->tracks.items[kept++] = *track;
    }
    series->tracks.count = kept;
}

void series_record(struct series *series, int64_t time, const struct tallies *queues)
{
    size_t places[SERIES_SPANS];
    for (int span = 0; span < SERIES_SPANS; span++)
        places[span] = enter_step(series, span, time);
    ARRAY_EACH(queue, queues) {
        struct series_track *track = track_of(series, (*queue)->name);
        track->last_seen = time;
        for (int span = 0; span < SERIES_SPANS; span++) {
            track->sums[span][places[span]].running += (*queue)->tasks[PHASE_RUNNING];
            track->sums[span][places[span]].waiting += (*queue)->tasks[PHASE_WAITING];
        }
    }
    forget_removed_queues(series, time);
}

static json_t *describe_track(const struct series *series, const struct series_track *track,
                              int span, const struct integers *places)
{
    json_t *running = json_array();
    json_t *waiting = json_array();
    ARRAY_EACH(place, places) {
        double readings = (double)series->steps[span][*place].readings;
        const struct sums *sums = &track->sums[span][*place];
        json_array_append_new(running, json_real((double)sums->running / readings));
        json_array_append_new(waiting, json_real((double)sums->waiting / readings));
    }
    return json_pack("{so so so}", "queue", json_from_text(track->queue), "running", running,
                     "waiting", waiting);
}

json_t *series_describe(const struct series *series, int span, int64_t now)
{
    int64_t step = step_length(span);
    struct integers places = { 0 };
    json_t *times = json_array();
    for (int64_t number = now / step - SERIES_POINTS + 1; number <= now / step; number++) {
        if (number < 0 || series->steps[span][number % SERIES_POINTS].number != number)
            continue;
        *ARRAY_PUSH(&places) = number % SERIES_POINTS;
        json_array_append_new(times, json_from_moment(number * step));
    }
    json_t *queues = json_array();
    ARRAY_EACH(track, &series->tracks)
        if (now - (*track)->last_seen <= span_lengths[span])
            json_array_append_new(queues, describe_track(series, *track, span, &places));
    ARRAY_CLEAR(&places);
    return json_pack("{sI so so}", "step_seconds", (json_int_t)(step / MS_PER_SECOND), "times",
                     times, "queues", queues);
}

void series_clear(struct series *series)
{
    ARRAY_EACH(track, &series->tracks)
        destroy_track(*track);
    ARRAY_CLEAR(&series->tracks);
}
