/*
 * Working through more active shapes than one slice of a pass can rank. Each slice then looks at a
 * *window*: the shapes that hold reservations, those that scored best when they were last ranked,
 * and those whose turn it is. So the head of the queue keeps its order, the rest cannot starve, and
 * no slice takes long.
 */
#ifndef DROVER_SCHED_SWEEP_H
#define DROVER_SCHED_SWEEP_H

#include <sys/queue.h>

#include "base/heap.h"

struct backlog;
struct shape;

/* A shape's part. It starts zeroed. */
struct sweep_entry {
    struct heap_node by_score;
    TAILQ_ENTRY(sweep_entry) in_turn; /* or in `aside` */
    double score;                     /* of its best job, when it was last ranked */
    bool has_score;
    bool is_outdated; /* its score knows nothing of a newcomer */
    bool keeps_room;  /* it got a reservation when it was last tried */
    bool is_aside;
};

/* The active shapes that have yet to be tried. It starts zeroed. */
struct sweep {
    bool is_on;
    struct heap by_score;
    TAILQ_HEAD(, sweep_entry) in_turn;
    TAILQ_HEAD(, sweep_entry) aside; /* tried, but with a bucket that is not parked */
};

struct shape_window {
    ARRAY_MEMBERS(struct shape *);
};

/* A shape has become active, or is no longer. One with a new first job is the next in turn. */
void sweep_enter(struct sweep *sweep, struct shape *shape, bool has_newcomer);
void sweep_leave(struct sweep *sweep, struct shape *shape);
/* Something has changed, so the shapes that were tried but could not be parked get another turn. */
void sweep_wake(struct sweep *sweep);

/* Gives the next window, or an empty one if all active shapes can be ranked together. */
struct shape_window sweep_open_window(struct backlog *backlog, int64_t now);
/* Frees it. Returns whether the next window would bring shapes that have yet to be tried. */
bool sweep_close_window(struct sweep *sweep, struct shape_window *window, bool is_tried);

#endif
