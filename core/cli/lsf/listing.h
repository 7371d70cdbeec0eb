/* Fetching the jobs that a filter chooses. */
#ifndef DROVER_CLI_LSF_LISTING_H
#define DROVER_CLI_LSF_LISTING_H

#include "base/map.h"
#include "cli/lsf/entry.h"

/* It starts zeroed. */
struct lsf_listing {
    /* In the order of the targets; without any, those that have started, wait and have ended. */
    struct lsf_entries entries;
    /* What those borrow from. */
    struct task_rows rows;
    ARRAY_OF(struct accounting) records;
    struct map jobs;
};

/* Each task shows once, even if it ends meanwhile. The caller clears the listing, always. */
int lsf_list(const struct lsf_site *site, struct lsf_filter *filter, struct lsf_listing *listing,
             struct drover_error *err);
/* Orders the entries by job and task alone. */
void lsf_listing_sort_by_job(struct lsf_listing *listing);
void lsf_listing_clear(struct lsf_listing *listing);

#endif
