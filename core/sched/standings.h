/*
 * Every instance's rank, kept from one job to the next where the policies rank places alike for all
 * jobs. Each block knows its leader, so a search passes over the blocks that have nothing better.
 */
#ifndef DROVER_SCHED_STANDINGS_H
#define DROVER_SCHED_STANDINGS_H

#include "sched/match.h"

struct standing {
    bool is_full; /* it has no slot free, and so comes last */
    struct drover_rank rank;
    int64_t seq_no;
    size_t instance;
};

/* A zeroed one knows nothing yet. */
struct standings {
    uint64_t serial; /* of the last change that it has taken into account */
    struct standing *of_instance;
    struct standing *leaders; /* by block */
    const struct standing *leader;
};

void standings_clear(struct standings *standings);

/* Ranks anew, by the match's `rank`, the instances that have changed. */
void standings_update(struct standings *standings, const struct match *match);

/* What the match's `rank` gives, with NaN made infinite; zeroed if it has none. */
struct drover_rank standings_rank(const struct match *match, const struct instance *instance);

/* Whether `a` is to be taken before `b`. */
static inline bool standing_beats(const struct standing *a, const struct standing *b)
{
    if (a->is_full != b->is_full)
        return b->is_full;
    if (a->rank.first != b->rank.first)
        return a->rank.first < b->rank.first;
    if (a->rank.second != b->rank.second)
        return a->rank.second < b->rank.second;
    return a->seq_no != b->seq_no ? a->seq_no < b->seq_no : a->instance < b->instance;
}

#endif
