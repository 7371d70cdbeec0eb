#include "sched/timeline.h"

#include <sys/param.h>

#include "model/reservation.h"
#include "model/tenure.h"

struct marking {
    int64_t start; /* of a booking */
    int64_t end;
    bool is_release;
    int sign;
    const struct reservation *reservation; /* that the allocation lies in, or NULL */
};

/* At one moment, what is given back comes before what is taken. */
static bool is_before(const struct shift *a, const struct shift *b)
{
    if (a->time != b->time)
        return a->time < b->time;
    return a->amount != b->amount ? a->amount < b->amount : a->is_release > b->is_release;
}

/* The index of the first shift that comes after this one. */
static size_t position_after(const struct supply *supply, const struct shift *shift)
{
    size_t low = 0;
    for (size_t high = supply->shifts.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (is_before(shift, &supply->shifts.items[middle]))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static void mark_shift(struct supply *supply, struct shift shift, int sign)
{
    size_t index = position_after(supply, &shift);
    if (sign > 0)
        *ARRAY_INSERT(&supply->shifts, index) = shift;
    else
        ARRAY_REMOVE(&supply->shifts, &supply->shifts.items[index - 1]);
    supply->bookings += shift.is_release ? 0 : sign;
}

/*
 * To everyone else, a reservation is equally large whether its jobs run or not. So what they use
 * comes off its booking, and counts as released at its end.
 */
static void mark_inside(const struct marking *marking, struct supply *whole, struct supply *held,
                        double amount)
{
    const struct reservation_record *record = &marking->reservation->record;
    amount_add(&held->used, amount * marking->sign);
    mark_shift(whole, (struct shift){ record->start_time, -amount, false }, marking->sign);
    mark_shift(whole, (struct shift){ record->end_time, amount, false }, marking->sign);
    mark_shift(whole, (struct shift){ record->end_time, -amount, true }, marking->sign);
}

static void mark_draw(void *context, struct supply *supply, double amount)
{
    const struct marking *marking = context;
    struct supply *held =
        marking->reservation ? reservation_holding(marking->reservation, supply) : NULL;
    if (held && marking->is_release)
        mark_inside(marking, supply, held, amount);
    if (held)
        supply = held;
    if (!marking->is_release)
        mark_shift(supply, (struct shift){ marking->start, amount, false }, marking->sign);
    mark_shift(supply, (struct shift){ marking->end, -amount, marking->is_release }, marking->sign);
}

size_t timeline_first_after(const struct timeline *timeline, int64_t moment)
{
    size_t low = 0;
    for (size_t high = timeline->ends.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (timeline->ends.items[middle] > moment)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

void timeline_mark_moment(struct timeline *timeline, int64_t moment, int sign)
{
    size_t index = timeline_first_after(timeline, moment);
    if (sign > 0)
        *ARRAY_INSERT(&timeline->ends, index) = moment;
    else
        ARRAY_REMOVE(&timeline->ends, &timeline->ends.items[index - 1]);
}

static void mark(struct timeline *timeline, struct cluster *cluster,
                 const struct allocation *allocation, struct marking marking)
{
    marking.reservation = cluster_find_reservation(cluster, allocation->reservation);
    cluster_each_draw(cluster, allocation, mark_draw, &marking);
    tenures_mark(cluster, allocation,
                 (struct tenure){ NULL, marking.start, marking.end, !marking.is_release },
                 marking.sign);
    timeline_mark_moment(timeline, marking.end, marking.sign);
}

void timeline_mark_release(struct timeline *timeline, struct cluster *cluster,
                           const struct allocation *allocation, int64_t end, int sign)
{
    mark(timeline, cluster, allocation, (struct marking){ 0, end, true, sign, NULL });
}

void timeline_mark_booking(struct timeline *timeline, struct cluster *cluster,
                           const struct allocation *allocation, int64_t start, int sign)
{
    mark(timeline, cluster, allocation,
         (struct marking){ start, start + allocation->duration, false, sign, NULL });
}

double timeline_running(const struct supply *supply, const struct stretch *stretch)
{
    double level = supply->used;
    if (stretch->from <= stretch->now)
        return level;
    if (stretch->from >= END_OF_TIME)
        return 0;
    ARRAY_EACH(shift, &supply->shifts) {
        if (shift->time > stretch->from)
            break;
        level += shift->is_release ? shift->amount : 0;
    }
    return level;
}

double timeline_peak(const struct supply *supply, const struct stretch *stretch)
{
    if (supply->bookings == 0 || stretch->from >= END_OF_TIME)
        return timeline_running(supply, stretch);
    const struct shift *shift = supply->shifts.items;
    const struct shift *end = shift + supply->shifts.count;
    double level = supply->used;
    double overdue = 0;
    for (; shift < end && shift->time <= stretch->from; shift++)
        *(shift->is_release && stretch->from <= stretch->now ? &overdue : &level) += shift->amount;
    double peak = level;
    level += overdue;
    for (; shift < end && shift->time < stretch->from + stretch->duration; shift++) {
        level += shift->amount;
        peak = MAX(peak, level);
    }
    return peak;
}
