/*
 * Merges the buckets' jobs into one order, best first, looking at one job of each at a time. In a
 * crowd, a shape sends one bucket ahead as its scout, and the next once that has been taken.
 */
#ifndef DROVER_SCHED_CANDIDATES_H
#define DROVER_SCHED_CANDIDATES_H

#include "sched/sieve.h"

struct candidates {
    struct backlog *backlog;
    int64_t now;
    bool all;
    struct heap heap;
    bool is_stale; /* set it to have them all ranked anew before the next is taken */
    size_t effort; /* of a ranking, in jobs rated or the equal of that */

    struct sieve sieve;
    struct shape *without_scout;      /* its last one was the latest candidate */
    ARRAY_OF(struct bucket *) scouts; /* all that have been sent */
};

/* Begins with the first job of every bucket whose shape is active, or with `all` of every one. */
struct candidates candidates_create(struct backlog *backlog, int64_t now, bool all);
/* The same for some active shapes only. */
struct candidates candidates_of_window(struct backlog *backlog, int64_t now,
                                       const struct shape_window *window);
void candidates_clear(struct candidates *candidates);

/*
 * Takes out the best job, or gives NULL. Its bucket has no candidate until one is offered. It may
 * leave out jobs that their shape's trial has ruled out.
 */
struct drover_job *candidates_take(struct candidates *candidates);

/* Offers the job again if it is still ready, and otherwise the next of its bucket. */
void candidates_offer_again(struct candidates *candidates, struct drover_job *job);
/* Offers the next job of its bucket that is shorter than `limit`. */
void candidates_offer_next(struct candidates *candidates, const struct drover_job *job,
                           int64_t limit);

#endif
