/* Which hosts that are down would get jobs if they were up. */
#ifndef DROVER_SCHED_DEMAND_H
#define DROVER_SCHED_DEMAND_H

#include "sched/backlog.h"

/* Hosts that share a limit. */
struct fleet {
    int64_t room;  /* how many more may be started; each that becomes wanted takes one */
    int64_t asked; /* for the survey's own use */
};

/* A host that can be started and stopped. */
struct standby {
    struct host *host;
    struct fleet *fleet; /* NULL if it has been counted there already */
    bool may_start;      /* it is down, and is to be tried as if it were up, while there is room */
    bool is_wanted;      /* the result; also for one that is up, if a job needs it with others */
};

struct standbys {
    ARRAY_MEMBERS(struct standby);
};

/* How many of a ready job's tasks could start. */
typedef int64_t demand_count_tasks(const struct drover_job *job);

/*
 * Places waiting tasks on paper: on hosts that are up if it can, and then on the earliest in the
 * list. The work is bounded, so a long backlog may be met in several rounds. The cluster is left
 * as it was.
 */
void demand_survey(struct backlog *backlog, struct standbys *standbys,
                   demand_count_tasks *count_tasks);

#endif
