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

/* A job that is in no backlog, for asking what the policies would make of it. */
struct supposition {
    struct drover_job job;
    struct bucket bucket;
};

/* Fills it in as `model`, had it another claimant, and gives its job. */
const struct drover_job *suppose(struct supposition *supposed, const struct drover_job *model,
                                 struct claimant *claimant);

/* One moment and one scale, by which all the jobs of a report are rated. It starts zeroed. */
struct outlook {
    int64_t now;
    struct survey survey;
};

/* Gets the policies ready for a slice of a report. The first call fixes the outlook. */
void ranking_look(struct backlog *backlog, int64_t now, struct outlook *outlook);
/* The same for a report on one job. It is cheaper, and its scale may be a second old. */
struct outlook ranking_glance(struct backlog *backlog, int64_t now);

/* As ranking_score, for any job or one of its running tasks. The ranks stay within 0 and 1. */
double ranking_report(const struct backlog *backlog, const struct outlook *outlook,
                      const struct drover_job *job, bool is_running, struct drover_rating *rating);

/* The sum of a rating's tickets. */
double ranking_tickets(const struct drover_rating *rating);

#endif
