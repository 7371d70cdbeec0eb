#include "sched/ranking.h"

#include <math.h>
#include <sys/param.h>

/* Ranks are relative to all waiting jobs, parked ones too; those are rated only so often. */
#define SURVEY_PERIOD MS_PER_SECOND

static double tickets_of(const struct drover_rating *rating)
{
    return rating->share_tickets + rating->functional_tickets + rating->override_tickets;
}

static double urgency_of(const struct drover_rating *rating)
{
    return rating->resource_urgency + rating->waiting_urgency + rating->deadline_urgency;
}

static void widen(struct range *range, double value)
{
    range->low = MIN(range->low, value);
    range->high = MAX(range->high, value);
}

static void rate(const struct backlog *backlog, const struct drover_job *job, int64_t now,
                 struct drover_rating *rating)
{
    *rating = (struct drover_rating){ .size = sizeof *rating };
    ARRAY_EACH(policy, &backlog->policies.all)
        if (policy->ops->rate)
            policy->ops->rate(policy->self, job, now, rating);
}

static void survey(struct backlog *backlog, int wait, int64_t now)
{
    struct shape *shape;
    struct bucket *bucket;
    LIST_FOREACH(shape, &backlog->by_wait[wait], in_state) {
        LIST_FOREACH(bucket, &shape->ready_buckets, in_shape) {
            struct drover_rating rating;
            rate(backlog, bucket_head(bucket), now, &rating);
            widen(&backlog->tickets, tickets_of(&rating));
            widen(&backlog->urgencies, urgency_of(&rating));
        }
    }
}

void ranking_prepare(struct backlog *backlog, int64_t now)
{
    bool any_rates = false;
    ARRAY_EACH(policy, &backlog->policies.all) {
        any_rates = any_rates || policy->ops->rate;
        if (policy->ops->prepare)
            policy->ops->prepare(policy->self, backlog->ledger, now);
    }
    if (!any_rates)
        return;
    if (llabs(now - backlog->survey_time) >= SURVEY_PERIOD) {
        backlog->survey_time = now;
        backlog->tickets = (struct range){ INFINITY, -INFINITY };
        backlog->urgencies = backlog->tickets;
        for (int wait = 1; wait <= WAIT_FOR_ANYTHING; wait++)
            survey(backlog, wait, now);
    }
    survey(backlog, 0, now);
}

bool ranking_follows_starts(const struct backlog *backlog)
{
    ARRAY_EACH(policy, &backlog->policies.all)
        if (policy->ops->follows_starts && policy->ops->follows_starts(policy->self))
            return true;
    return false;
}

/* Not clamped: a job behind the first of its bucket may lie outside, and must keep its order. */
static double rank_in(const struct range *range, double value)
{
    if (range->high > range->low)
        return (value - range->low) / (range->high - range->low);
    return range->high == range->low && value != range->low ? (double)(value > range->low) : 0.5;
}

double ranking_score(struct backlog *backlog, const struct drover_job *job, int64_t now,
                     struct drover_rating *rating)
{
    rate(backlog, job, now, rating);
    rating->ticket_rank = rank_in(&backlog->tickets, tickets_of(rating));
    rating->urgency_rank = rank_in(&backlog->urgencies, urgency_of(rating));
    double score = 0;
    ARRAY_EACH(policy, &backlog->policies.all)
        if (policy->ops->score)
            score += policy->ops->score(policy->self, job, now, rating);
    return isnan(score) ? 0 : score;
}
