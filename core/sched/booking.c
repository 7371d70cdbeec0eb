#include "sched/booking.h"

#include <sys/param.h>

/* After so many moments that do not work, the search takes ever longer strides. */
enum {
    EXACT_STEPS = 256
};

struct match booking_match(struct backlog *backlog, const struct drover_job *job, int64_t now)
{
    return (struct match){ .cluster = backlog->cluster,
                           .need = &job->bucket->shape->need,
                           .owner = &job->bucket->claimant->owner,
                           .stretch = { now, now, job->node.duration } };
}

static bool fits_from(struct match match, int64_t from)
{
    match.stretch.from = from;
    return match_run(&match) == 0;
}

bool booking_is_possible(struct match match)
{
    match.allocation = NULL;
    return fits_from(match, END_OF_TIME);
}

/* Running jobs only ever end, so bisection finds the first end that leaves enough of them gone. */
static size_t first_roomy_end(const struct timeline *timeline, struct match match, size_t low)
{
    match.ignores_bookings = true;
    size_t high = timeline->ends.count;
    int64_t *last_time = &match.need->notes->roomy_end;
    size_t guess = timeline_first_after(timeline, *last_time - 1);
    for (size_t probes = 0; low < high; probes++) {
        size_t middle = low + (high - low) / 2;
        /* The guess, and then the end before it, settle it if nothing has moved. */
        if (probes <= 1 && guess >= low + probes && guess - probes < high)
            middle = guess - probes;
        if (fits_from(match, timeline->ends.items[middle]))
            high = middle;
        else
            low = middle + 1;
    }
    *last_time = low < timeline->ends.count ? timeline->ends.items[low] : 0;
    return low;
}

/* Room only ever appears at an end, or a moment from now if a job is overdue. */
static int64_t find_earliest(const struct timeline *timeline, struct match match)
{
    int64_t first = match.stretch.from;
    if (fits_from(match, first))
        return first;
    if (first == match.stretch.now && fits_from(match, first + 1))
        return first + 1;
    size_t count = timeline->ends.count;
    size_t index = first_roomy_end(timeline, match, timeline_first_after(timeline, first));
    for (size_t steps = 0, stride = 0; index < count; steps++) {
        int64_t moment = timeline->ends.items[index];
        if (fits_from(match, moment))
            return moment;
        stride = steps < EXACT_STEPS ? 0 : 2 * stride + 1;
        index = timeline_first_after(timeline, moment);
        if (index < count)
            index = MIN(index + stride, count - 1);
    }
    return 0;
}

int64_t booking_earliest(const struct backlog *backlog, struct match match)
{
    return find_earliest(&backlog->timeline, match);
}

int64_t bookings_add(struct bookings *bookings, struct backlog *backlog, struct match match)
{
    int64_t start = find_earliest(&backlog->timeline, match);
    if (!start)
        return 0;
    struct booking *booking = ARRAY_PUSH(bookings);
    booking->start = start;
    match.allocation = &booking->allocation;
    fits_from(match, start);
    timeline_mark_booking(&backlog->timeline, backlog->cluster, &booking->allocation, start, 1);
    return start;
}

void bookings_clear(struct bookings *bookings, struct backlog *backlog)
{
    ARRAY_EACH(booking, bookings) {
        timeline_mark_booking(&backlog->timeline, backlog->cluster, &booking->allocation,
                              booking->start, -1);
        record_clear(&allocation_schema, &booking->allocation);
    }
    ARRAY_CLEAR(bookings);
}
