/* Finds the jobs that a new condition is about, and how their tasks have ended so far. */
#ifndef DROVER_MASTER_CONDITION_SEARCH_H
#define DROVER_MASTER_CONDITION_SEARCH_H

#include "master/name_search.h"
#include "master/session.h"
#include "master/watched.h"

enum search_stage {
    STAGE_PARSE,
    STAGE_LIVE_NAMES,
    STAGE_PAST_NAMES,
    STAGE_PASTS,
    STAGE_DONE
};

/* A search, which starts zeroed. */
struct condition_search {
    enum search_stage stage;
    struct condition condition;
    struct name_search names;
    int64_t position;     /* among the live jobs */
    struct job_sets jobs; /* for each test */
    ARRAY_OF(struct watched *) held;
    ARRAY_OF(struct past) pasts;
    size_t pasts_read;

    /* One read from the store. */
    struct errand errand;
    struct session *session;
    int status;
    struct drover_error error;
};

/*
 * Does a slice of the search, and returns an enum progress or -1. `old` is the job before an
 * alteration, and empty for a new one; a condition that is the same there keeps its meaning.
 */
int condition_search_continue(struct condition_search *search, struct session *session,
                              const struct job_spec *spec, const char *owner,
                              const struct job_record *old, struct drover_error *err);
/* Moves what was found into the record. The jobs stay watched until the search is cleared. */
void condition_search_conclude(struct condition_search *search, struct job_record *record);
void condition_search_clear(struct condition_search *search);

#endif
