#include "sched/candidates.h"

#include "sched/ranking.h"

enum {
    FEW_SEATS = 4,        /* that are as quickly rated as sifted */
    SEATS_PER_RATING = 64 /* sifting so many costs about as much as rating one job */
};

struct candidate {
    struct heap_node node;
    struct drover_job *job;
    bool is_scout;
};

static void offer(struct candidates *candidates, struct drover_job *job, bool is_scout)
{
    struct drover_rating rating;
    double score = ranking_score(candidates->backlog, job, candidates->now, &rating);
    struct candidate *candidate = xalloc(sizeof *candidate);
    *candidate = (struct candidate){ { .key = -score, .tie = job->id }, job, is_scout };
    heap_add(&candidates->heap, &candidate->node);
    struct sweep_entry *entry = &job->bucket->shape->in_sweep;
    if (!entry->has_score || score > entry->score)
        entry->score = score;
    entry->has_score = true;
}

static void send_scout(struct candidates *candidates, struct shape *shape)
{
    struct seat *seat =
        shape->trial.is_closed ? NULL : sieve_pick(&candidates->sieve, shape, candidates->all);
    if (!seat)
        return;
    seat->is_offered = true;
    *ARRAY_PUSH(&candidates->scouts) = seat->bucket;
    offer(candidates, bucket_head(seat->bucket), true);
}

static void recall_scout(const struct bucket *bucket)
{
    if (bucket->ready.root)
        bucket_seat(bucket)->is_offered = false;
}

static void offer_seats(struct candidates *candidates, struct shape *shape, bool is_crowd)
{
    if (is_crowd && shape->seats.count > FEW_SEATS) {
        send_scout(candidates, shape);
        candidates->effort += shape->seats.count / SEATS_PER_RATING;
        return;
    }
    ARRAY_EACH(seat, &shape->seats)
        if (candidates->all || !seat->is_parked)
            offer(candidates, bucket_head(seat->bucket), false);
}

/* One that quotas hold back altogether keeps its old score, for when they let it go. */
static void offer_shape(struct candidates *candidates, struct shape *shape, bool is_crowd)
{
    bool had_score = shape->in_sweep.has_score;
    shape->trial = (struct trial){ .too_long = INT64_MAX };
    shape->in_sweep.has_score = false;
    offer_seats(candidates, shape, is_crowd);
    shape->in_sweep.has_score |= had_score;
}

static struct candidates prepare(struct backlog *backlog, int64_t now, bool all)
{
    ranking_prepare(backlog, now);
    return (struct candidates){
        .backlog = backlog, .now = now, .all = all, .sieve = { .backlog = backlog, .now = now }
    };
}

struct candidates candidates_of_window(struct backlog *backlog, int64_t now,
                                       const struct shape_window *window)
{
    struct candidates candidates = prepare(backlog, now, false);
    ARRAY_EACH(shape, window)
        offer_shape(&candidates, *shape, true);
    candidates.effort += candidates.heap.count + backlog->claimants.by_key.count;
    return candidates;
}

struct candidates candidates_create(struct backlog *backlog, int64_t now, bool all)
{
    struct candidates candidates = prepare(backlog, now, all);
    int last_wait = all ? WAIT_FOR_ANYTHING : 0;
    bool is_crowd = backlog_is_crowded(backlog, last_wait);
    for (int wait = 0; wait <= last_wait; wait++) {
        struct shape *shape;
        LIST_FOREACH(shape, &backlog->by_wait[wait], in_state)
            offer_shape(&candidates, shape, is_crowd);
    }
    candidates.effort += candidates.heap.count + (is_crowd ? backlog->claimants.by_key.count : 0);
    return candidates;
}

void candidates_clear(struct candidates *candidates)
{
    ARRAY_EACH(node, &candidates->heap)
        free(CONTAINER_OF(*node, struct candidate, node));
    ARRAY_CLEAR(&candidates->heap);
    ARRAY_EACH(bucket, &candidates->scouts)
        recall_scout(*bucket);
    ARRAY_CLEAR(&candidates->scouts);
    sieve_clear(&candidates->sieve);
}

static void rank_anew(struct candidates *candidates)
{
    struct heap old = candidates->heap;
    candidates->heap = (struct heap){ 0 };
    candidates->is_stale = false;
    ranking_prepare(candidates->backlog, candidates->now);
    sieve_clear(&candidates->sieve);
    ARRAY_EACH(node, &old) {
        struct candidate *candidate = CONTAINER_OF(*node, struct candidate, node);
        if (candidate->is_scout) {
            recall_scout(candidate->job->bucket);
            send_scout(candidates, candidate->job->bucket->shape);
        } else {
            offer(candidates, candidate->job, false);
        }
        free(candidate);
    }
    ARRAY_CLEAR(&old);
}

struct drover_job *candidates_take(struct candidates *candidates)
{
    if (candidates->without_scout)
        send_scout(candidates, candidates->without_scout);
    candidates->without_scout = NULL;
    if (candidates->is_stale && candidates->heap.count > 1)
        rank_anew(candidates);
    struct heap_node *best = heap_first(&candidates->heap);
    if (!best)
        return NULL;
    heap_remove(&candidates->heap, best);
    struct candidate *candidate = CONTAINER_OF(best, struct candidate, node);
    struct drover_job *job = candidate->job;
    if (candidate->is_scout)
        candidates->without_scout = job->bucket->shape;
    free(candidate);
    return job;
}

void candidates_offer_again(struct candidates *candidates, struct drover_job *job)
{
    if (lineup_holds(&job->node))
        offer(candidates, job, false);
    else
        candidates_offer_next(candidates, job, INT64_MAX);
}

void candidates_offer_next(struct candidates *candidates, const struct drover_job *job,
                           int64_t limit)
{
    struct lineup_node *next = lineup_next(&job->bucket->ready, &job->node, limit);
    if (next)
        offer(candidates, CONTAINER_OF(next, struct drover_job, node), false);
}
