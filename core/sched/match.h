/* The matcher: where a request fits, or why it fits nowhere. */
#ifndef DROVER_SCHED_MATCH_H
#define DROVER_SCHED_MATCH_H

#include <drover/policy.h>

#include "sched/need.h"
#include "sched/obstacles.h"
#include "sched/timeline.h"

/* What would have to happen before a request that does not fit could. */
enum wait_reason {
    WAIT_FOR_SLOTS = 1 << 0, /* a job ends */
    WAIT_FOR_LOAD = 1 << 1,  /* a load value changes */
    WAIT_FOR_SETUP = 1 << 2, /* the configuration, or a host's or queue's state, changes */
    WAIT_FOR_PLAN = 1 << 3,  /* a booking goes or moves; a shorter job might fit before it */
    WAIT_FOR_START = 1 << 4, /* a job starts, and so may make a selection true */
    WAIT_FOR_GRANT = 1 << 5, /* the broker of licences answers */
};

enum {
    WAIT_FOR_ANYTHING = WAIT_FOR_SLOTS | WAIT_FOR_LOAD | WAIT_FOR_SETUP | WAIT_FOR_PLAN |
                        WAIT_FOR_START | WAIT_FOR_GRANT
};

/* How much of each quota counts as used. */
enum quota_use {
    QUOTA_USE_PLANNED, /* as for every other supply */
    QUOTA_USE_PRESENT, /* what running jobs hold now, whatever the stretch */
    QUOTA_USE_NONE
};

/* A quota's counter that was in the way, and how high it stood. */
struct quota_mark {
    const struct supply *supply;
    double used;
};

struct quota_marks {
    ARRAY_MEMBERS(struct quota_mark);
};

/* One attempt to match. Everything after `need` is optional. */
struct match {
    struct cluster *cluster; /* as it was, once the attempt is over */
    const struct need *need;
    bool when_idle;         /* ask whether it could ever fit: ignore use, load and states */
    struct stretch stretch; /* when; if zeroed, as things stand and whatever is booked */
    bool ignores_bookings;
    const struct owner *owner; /* without one, no quota applies */
    enum quota_use quota_use;
    struct quota_marks *quota_marks; /* receives counters, which then give no WAIT_FOR_SLOTS */
    bool is_reservation; /* the room is for a reservation: no limit of a queue shortens that */
    void (*rank)(void *context, const struct instance *instance, struct drover_rank *rank);
    void *rank_context;
    struct standings *standings;   /* keeps what `rank` gives, if that is the same for every job */
    bool is_exhaustive;            /* ask every instance, whatever is known of it */
    struct allocation *allocation; /* receives the place, if there is one */
    struct obstacles *obstacles;   /* receives the reasons; see match_explain */
};

/* Returns 0 if the request fits, and otherwise the enum wait_reason that stand in its way. */
int match_run(const struct match *match);

/* The same, and if it does not fit, appends a line for each reason. */
int match_explain(const struct match *match, struct texts *reasons);

/* Notes a reason if any are wanted, and returns `wait`. It frees `detail`, which may be NULL. */
int match_refuse(const struct match *match, int wait, const struct instance *instance, char *detail,
                 const char *format, ...) PRINTF_LIKE(5);

#endif
