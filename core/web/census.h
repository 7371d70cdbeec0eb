/* A snapshot's sums by queue, host and user. They borrow from it. */
#ifndef DROVER_WEB_CENSUS_H
#define DROVER_WEB_CENSUS_H

#include "base/map.h"
#include "web/snapshot.h"

/* Stands for the queue of tasks that wait for any of several. No queue can have this name. */
#define ANY_QUEUE "*"

enum host_state {
    HOST_OK,
    HOST_ALARM,
    HOST_CLOSED,
    HOST_ERROR,
    HOST_DOWN,
    HOST_STATE_COUNT
};

extern const char *const host_state_names[HOST_STATE_COUNT];

struct tally {
    const char *name;
    int64_t tasks[LIVE_PHASES];
    int64_t slots;
    int64_t used_slots;
    int64_t free_slots;          /* in queue instances that take jobs now */
    int64_t oldest_waiting;      /* the earliest submission among waiting tasks, or 0 */
    const struct host_row *host; /* this and the rest only of a host */
    enum host_state state;
    ARRAY_OF(const struct queue_row *) instances;
};

struct tallies {
    ARRAY_MEMBERS(struct tally *);
    struct map by_name;
};

struct census {
    struct tally whole;
    int64_t hosts_in_state[HOST_STATE_COUNT];
    struct tallies queues; /* the last is ANY_QUEUE */
    struct tallies hosts;
    struct tallies users; /* the busiest first */
};

/* The caller clears the result, before the snapshot. */
struct census census_take(const struct snapshot *snapshot);
void census_clear(struct census *census);

#endif
