/* Walks the jobs that a selection names, a slice at a time. Jobs may come and go in between. */
#ifndef DROVER_MASTER_WALK_H
#define DROVER_MASTER_WALK_H

#include "master/session.h"

/* Where a walk has got to. It starts zeroed. */
struct walk {
    size_t targets_done;
    bool scanning; /* through all jobs, for a target that is no number */
    int64_t position;
    int64_t last_job; /* the newest when the scan began, so that it comes to an end */
    bool matched;
};

struct walker {
    /* `tasks` is empty for all of them. Returning false ends the slice early. */
    bool (*visit)(struct session *session, struct job *job, const struct task_range *tasks);
    /* Optional. A selection with no targets comes as one that is empty. */
    void (*unmatched)(struct session *session, const struct target *target);
    bool backwards; /* the last target, and the newest job, first */
};

/* Returns REQUEST_MORE, REQUEST_DONE or -1. */
int walk_slice(struct walk *walk, struct session *session, const struct selection *selection,
               const struct walker *walker, struct drover_error *err);

#endif
