/* The policies' ratings, as listings carry them. */
#ifndef DROVER_MASTER_RATINGS_H
#define DROVER_MASTER_RATINGS_H

#include "sched/ranking.h"
#include "wire/client_messages.h"

/* The rating of a job's tasks that have these flags. */
struct task_rating ratings_of_task(const struct backlog *backlog, const struct outlook *outlook,
                                   const struct drover_job *job, int64_t flags);

/* What its hard requests add to a job's urgency. The caller clears the array; the names borrow. */
struct contributions ratings_of_requests(const struct backlog *backlog,
                                         const struct drover_job *job);

#endif
