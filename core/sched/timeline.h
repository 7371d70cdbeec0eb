/*
 * The timeline: how much of each supply will be in use when. Running jobs give theirs back when
 * they are expected to end, and bookings take some for a while. All is in milliseconds.
 */
#ifndef DROVER_SCHED_TIMELINE_H
#define DROVER_SCHED_TIMELINE_H

#include "base/clock.h"
#include "model/cluster.h"

/*
 * A job of unknown length counts as ten years long. That is not for ever, so that a job behind it
 * can still be promised a start, and others of unknown length cannot go first.
 */
#define UNKNOWN_DURATION (MS_PER_SECOND * 60 * 60 * 24 * 3650)
/* By then everything has ended. */
#define END_OF_TIME (INT64_MAX / 4)

/* The moments at which something is given back, in order and with repeats. It starts zeroed. */
struct timeline {
    struct integers ends;
};

/* A stretch of time, as seen at a moment. */
struct stretch {
    int64_t now;
    int64_t from; /* not before `now` */
    int64_t duration;
};

/* Each adds with a sign of 1, and takes away again with -1. */

/* A moment at which room may appear for some other cause. */
void timeline_mark_moment(struct timeline *timeline, int64_t moment, int sign);
/* The release of an allocation that is in use until about `end`. */
void timeline_mark_release(struct timeline *timeline, struct cluster *cluster,
                           const struct allocation *allocation, int64_t end, int sign);
/* A booking of an allocation, for its duration. */
void timeline_mark_booking(struct timeline *timeline, struct cluster *cluster,
                           const struct allocation *allocation, int64_t start, int sign);

/* The most that is in use during a stretch. A job that is overdue may end at any later moment. */
double timeline_peak(const struct supply *supply, const struct stretch *stretch);

/* The same for its first moment, counting running jobs only. */
double timeline_running(const struct supply *supply, const struct stretch *stretch);

/* The index of the first end after a moment. */
size_t timeline_first_after(const struct timeline *timeline, int64_t moment);

#endif
