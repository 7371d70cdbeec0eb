/*
 * Jobs that conditions look at, with the standing of each task. One entry serves all who watch a
 * job, and outlives the job. It is not stored: the live state and the history say it all.
 *
 * An entry follows every change from the moment that it is made. What ended before that is read
 * from the history afterwards. The two may overlap, since a task ends only once, but leave no gap.
 */
#ifndef DROVER_MASTER_WATCHED_H
#define DROVER_MASTER_WATCHED_H

#include "master/state.h"

struct watched {
    int64_t id;
    struct state *state;
    size_t references;
    bool is_complete; /* nothing is left to read from the history */
    bool array;
    struct task_range tasks; /* of a finished job, empty until the entry is complete */
    struct task_map standings;
    LIST_HEAD(, watch) watches; /* see dependent.h */
};

/* What the store knows of a watched job. It shares nothing, so the store's thread can fill it. */
struct past {
    int64_t id;
    bool array;
    bool is_repeat; /* it was submitted with -failed */
    struct task_range tasks;
    struct task_map endings;
    int64_t position; /* in the history */
    bool is_read;
};

/* Finds or makes the entry of a job that is live or has finished. It lasts while it is held. */
struct watched *watched_hold(struct state *state, int64_t id) NEVER_NULL;
void watched_release(struct watched *watched);

/* What an incomplete entry lacks. The caller clears its `endings`. */
struct past watched_past(const struct watched *watched);
/* Reads one more page. Returns how many records that had, or -1. */
int past_read(struct past *past, struct store *store, struct drover_error *err);
/* Takes in a past that has been read. */
void watched_complete(struct watched *watched, const struct past *past);

#endif
