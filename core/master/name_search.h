/*
 * Finds the jobs that the names in a condition stand for: the owner's that are live or ended within
 * the window, or else the last that ended. A prefix looks no further back than the window.
 */
#ifndef DROVER_MASTER_NAME_SEARCH_H
#define DROVER_MASTER_NAME_SEARCH_H

#include "master/state.h"
#include "model/condition.h"

struct sought_name {
    const char *text;
    struct integers jobs; /* in no order, and perhaps with repeats */
    int64_t latest;       /* the last to end before the window */
};

/* It starts zeroed but for its first members. It owns `owner`, and borrows the names. */
struct name_search {
    char *owner;
    int64_t excluded;    /* the job that is being altered */
    int64_t cutoff;      /* when the window begins */
    int64_t history_end; /* as of when all live jobs had been offered */

    struct map exact_by_text;
    ARRAY_OF(struct sought_name *) exact;
    ARRAY_OF(struct sought_name *) prefixes;

    int64_t window_start; /* the history up to here is older than the window */
    bool knows_window;
    size_t exact_done;
    int64_t reach;    /* how far back the present name is being read from */
    int64_t position; /* and how far that has got */
    bool is_done;
};

/* Finds or adds the name of a subject. NULL if there are too many prefixes. */
struct sought_name *name_search_add(struct name_search *search, const struct subject *subject,
                                    struct drover_error *err);
bool name_search_is_empty(const struct name_search *search);
/* Considers a live job. */
void name_search_offer(struct name_search *search, const struct job *job);
/*
 * Reads one more page of the history, and may run on the store's thread. Returns how many records
 * that had, or -1.
 */
int name_search_read(struct name_search *search, struct store *store, struct drover_error *err);
void name_search_clear(struct name_search *search);

#endif
