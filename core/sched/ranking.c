#include "sched/ranking.h"

#include <math.h>
#include <sys/param.h>

/* Ranks are relative to all waiting jobs, parked ones too; those are rated only so often. */
#define SURVEY_PERIOD MS_PER_SECOND
#define RANK_OF_TIE 0.5

enum {
    MOST_SHAPES_SURVEYED = 512
};

double ranking_tickets(const struct drover_rating *rating)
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
                 bool is_running, struct drover_rating *rating)
{
    *rating = (struct drover_rating){ .size = sizeof *rating, .is_running = is_running };
    ARRAY_EACH(policy, &backlog->policies.all)
        if (policy->ops->rate)
            policy->ops->rate(policy->self, job, now, rating);
}

static void include(struct survey *survey, const struct drover_rating *rating)
{
    widen(&survey->tickets, ranking_tickets(rating));
    widen(&survey->urgencies, urgency_of(rating));
    survey->drifts = survey->drifts || rating->drifts;
}

/* The jobs of a bucket differ only in how long they have waited, so its ends tell enough. */
static void survey_bucket(struct backlog *backlog, const struct bucket *bucket, int64_t now)
{
    struct drover_rating rating;
    rate(backlog, bucket_head(bucket), now, false, &rating);
    include(&backlog->survey, &rating);
    if (rating.waiting_urgency == 0)
        return;
    struct lineup_node *last = lineup_last(&bucket->ready);
    rate(backlog, CONTAINER_OF(last, struct drover_job, node), now, false, &rating);
    include(&backlog->survey, &rating);
}

const struct drover_job *suppose(struct supposition *supposed, const struct drover_job *model,
                                 struct claimant *claimant)
{
    supposed->bucket = (struct bucket){ .shape = model->bucket->shape, .claimant = claimant };
    supposed->job = *model;
    supposed->job.bucket = &supposed->bucket;
    return &supposed->job;
}

static void survey_claimants(struct backlog *backlog, const struct drover_job *model, int64_t now)
{
    ARRAY_EACH(claimant, &backlog->claimants.by_index) {
        if (!*claimant || !(*claimant)->ready_buckets)
            continue;
        struct supposition supposed;
        struct drover_rating rating;
        rate(backlog, suppose(&supposed, model, *claimant), now, false, &rating);
        include(&backlog->survey, &rating);
    }
}

static void sample_shape(struct backlog *backlog, const struct shape *shape, int64_t now)
{
    struct drover_rating rating;
    rate(backlog, bucket_head(shape->seats.items->bucket), now, false, &rating);
    include(&backlog->survey, &rating);
    if (rating.waiting_urgency == 0)
        return;
    survey_bucket(backlog, shape_oldest_bucket(shape), now);
    survey_bucket(backlog, shape_newest_bucket(shape), now);
}

/* Tickets follow the claimant and urgency the shape, so each of those is looked at once. */
static void survey_crowd(struct backlog *backlog, int last_wait, int64_t now)
{
    /* The slices of a sweep come too often for more. */
    size_t most = backlog->sweep.is_on && last_wait == 0 ? 1 : MOST_SHAPES_SURVEYED;
    size_t left = most;
    const struct shape *shape;
    for (int wait = 0; wait <= last_wait; wait++) {
        LIST_FOREACH(shape, &backlog->by_wait[wait], in_state) {
            if (left == most)
                survey_claimants(backlog, bucket_head(shape->seats.items->bucket), now);
            sample_shape(backlog, shape, now);
            if (--left == 0)
                return;
        }
    }
}

/* Looks at the shapes that are parked under reasons up to `last_wait`. */
static void survey_shapes(struct backlog *backlog, int last_wait, int64_t now)
{
    if (backlog_is_crowded(backlog, last_wait)) {
        survey_crowd(backlog, last_wait, now);
        return;
    }
    const struct shape *shape;
    for (int wait = 0; wait <= last_wait; wait++)
        LIST_FOREACH(shape, &backlog->by_wait[wait], in_state)
            ARRAY_EACH(seat, &shape->seats)
                survey_bucket(backlog, seat->bucket, now);
}

static void survey_afresh(struct backlog *backlog, int64_t now)
{
    const struct range empty = { INFINITY, -INFINITY };
    backlog->survey = (struct survey){ .tickets = empty, .urgencies = empty, .time = now };
    survey_shapes(backlog, WAIT_FOR_ANYTHING, now);
}

static bool survey_is_old(const struct backlog *backlog, int64_t now)
{
    return llabs(now - backlog->survey.time) >= SURVEY_PERIOD;
}

/* Returns whether any of them rates jobs. */
static bool prepare_policies(struct backlog *backlog, int64_t now)
{
    bool any_rates = false;
    ARRAY_EACH(policy, &backlog->policies.all) {
        any_rates = any_rates || policy->ops->rate;
        if (policy->ops->prepare)
            policy->ops->prepare(policy->self, backlog->ledger, now);
    }
    return any_rates;
}

bool ranking_follows_starts(const struct backlog *backlog)
{
    ARRAY_EACH(policy, &backlog->policies.all)
        if (policy->ops->follows_starts && policy->ops->follows_starts(policy->self))
            return true;
    return false;
}

void ranking_prepare(struct backlog *backlog, int64_t now)
{
    if (!prepare_policies(backlog, now))
        return;
    if (survey_is_old(backlog, now))
        survey_afresh(backlog, now);
    else
        survey_shapes(backlog, 0, now);
}

/*
 * Tickets fall during a pass, and so leave the range. Such values must keep their order, yet not
 * outweigh everything else where the range is narrow: they get ranks between -1 and 2.
 */
static double rank_in(const struct range *range, double value)
{
    if (range->high < range->low || (range->high == range->low && value == range->low))
        return RANK_OF_TIE;
    if (range->high == range->low)
        return RANK_OF_TIE * (1 + (value - range->low) / (fabs(value) + fabs(range->low)));
    double rank = (value - range->low) / (range->high - range->low);
    if (rank < 0)
        return rank / (1 - rank);
    return rank > 1 ? 2 - 1 / rank : rank;
}

static double score_of(const struct backlog *backlog, const struct drover_job *job, int64_t now,
                       const struct drover_rating *rating)
{
    double score = 0;
    ARRAY_EACH(policy, &backlog->policies.all)
        if (policy->ops->score)
            score += policy->ops->score(policy->self, job, now, rating);
    return isnan(score) ? 0 : score;
}

double ranking_score(struct backlog *backlog, const struct drover_job *job, int64_t now,
                     struct drover_rating *rating)
{
    rate(backlog, job, now, false, rating);
    rating->ticket_rank = rank_in(&backlog->survey.tickets, ranking_tickets(rating));
    rating->urgency_rank = rank_in(&backlog->survey.urgencies, urgency_of(rating));
    return score_of(backlog, job, now, rating);
}

void ranking_look(struct backlog *backlog, int64_t now, struct outlook *outlook)
{
    bool any_rates = prepare_policies(backlog, now);
    if (outlook->now)
        return;
    if (any_rates &&
        (survey_is_old(backlog, now) || !backlog_is_crowded(backlog, WAIT_FOR_ANYTHING)))
        survey_afresh(backlog, now);
    *outlook = (struct outlook){ now, backlog->survey };
}

struct outlook ranking_glance(struct backlog *backlog, int64_t now)
{
    if (prepare_policies(backlog, now) && survey_is_old(backlog, now))
        survey_afresh(backlog, now);
    return (struct outlook){ now, backlog->survey };
}

static double clamped_rank_in(const struct range *range, double value)
{
    double rank = rank_in(range, value);
    return MIN(MAX(rank, 0), 1);
}

double ranking_report(const struct backlog *backlog, const struct outlook *outlook,
                      const struct drover_job *job, bool is_running, struct drover_rating *rating)
{
    rate(backlog, job, outlook->now, is_running, rating);
    rating->ticket_rank = clamped_rank_in(&outlook->survey.tickets, ranking_tickets(rating));
    rating->urgency_rank = clamped_rank_in(&outlook->survey.urgencies, urgency_of(rating));
    return score_of(backlog, job, outlook->now, rating);
}
