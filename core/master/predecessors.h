/* Finds the jobs that the ids and names in -hold_jid, -hold_jid_ad and -depend stand for. */
#ifndef DROVER_MASTER_PREDECESSORS_H
#define DROVER_MASTER_PREDECESSORS_H

#include "master/condition_search.h"

/* One list, sorted by how each entry has to be looked for. It borrows from the spec. */
struct wanted_jobs {
    struct map names;
    struct texts patterns;
    struct integers found;
};

/* A search, which starts zeroed. */
struct predecessors {
    bool begun;
    int64_t position;
    struct wanted_jobs jobs;
    struct wanted_jobs arrays;
    struct condition_search condition;
};

/*
 * Does a slice of the search, and returns an enum progress or -1. Names count only among
 * the owner's jobs. `old` is the job before an alteration, and empty for a new one; a list that is
 * the same there keeps the meaning that it had.
 */
int predecessors_search(struct predecessors *search, struct session *session,
                        const struct job_spec *spec, const char *owner,
                        const struct job_record *old, struct drover_error *err);
/* Puts those that are still live in the record, and checks that the job can wait for them. */
int predecessors_resolve(struct predecessors *search, const struct state *state,
                         struct job_record *record, struct drover_error *err);
/* Takes a struct predecessors. */
void predecessors_clear(void *search);

#endif
