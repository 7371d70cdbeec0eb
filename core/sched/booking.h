/* Places that are kept for waiting jobs, on the timeline, for as long as a pass lasts. */
#ifndef DROVER_SCHED_BOOKING_H
#define DROVER_SCHED_BOOKING_H

#include "sched/backlog.h"

struct booking {
    int64_t start;
    struct allocation allocation;
};

struct bookings {
    ARRAY_MEMBERS(struct booking);
};

/* The match for starting a task of a job at once, as the timeline stands. */
struct match booking_match(struct backlog *backlog, const struct drover_job *job, int64_t now);

/* Whether what stands in a match's way is only what running jobs and bookings hold. */
bool booking_is_possible(struct match match);

/* The earliest start for a match, from its `from` on; or 0 if there is none. */
int64_t booking_earliest(const struct backlog *backlog, struct match match);

/* Books the earliest place for a match, from its `from` on. Returns the start, or 0 if there is
 * none. */
int64_t bookings_add(struct bookings *bookings, struct backlog *backlog, struct match match);

/* Takes them all off the timeline. */
void bookings_clear(struct bookings *bookings, struct backlog *backlog);

#endif
