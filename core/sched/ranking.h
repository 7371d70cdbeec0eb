/* Asking the order policies how important a job is. */
#ifndef DROVER_SCHED_RANKING_H
#define DROVER_SCHED_RANKING_H

#include "sched/backlog.h"

/* Gets the policies ready to rank jobs at a moment. */
void ranking_prepare(struct backlog *backlog, int64_t now);

/* Whether any policy's order changes with each start. */
bool ranking_follows_starts(const struct backlog *backlog);

/* Fills in a job's rating, and returns its score. */
double ranking_score(struct backlog *backlog, const struct drover_job *job, int64_t now,
                     struct drover_rating *rating);

#endif
