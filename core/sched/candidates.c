#include "sched/candidates.h"

#include "sched/ranking.h"

static void offer(struct candidates *candidates, struct drover_job *job)
{
    struct drover_rating rating;
    struct bucket *bucket = job->bucket;
    double score = ranking_score(candidates->backlog, job, candidates->now, &rating);
    bucket->offered = job;
    bucket->candidate = (struct heap_node){ .key = -score, .tie = job->id };
    heap_add(&candidates->heap, &bucket->candidate);
}

struct candidates candidates_create(struct backlog *backlog, int64_t now, bool all)
{
    struct candidates candidates = { .backlog = backlog, .now = now };
    ranking_prepare(backlog, now);
    for (int wait = 0; wait <= (all ? WAIT_FOR_ANYTHING : 0); wait++) {
        struct shape *shape;
        struct bucket *bucket;
        LIST_FOREACH(shape, &backlog->by_wait[wait], in_state) {
            shape->trial = (struct trial){ .too_long = INT64_MAX };
            LIST_FOREACH(bucket, &shape->ready_buckets, in_shape)
                if (all || !bucket->wait)
                    offer(&candidates, bucket_head(bucket));
        }
    }
    return candidates;
}

void candidates_clear(struct candidates *candidates)
{
    heap_clear(&candidates->heap);
}

static void rank_anew(struct candidates *candidates)
{
    struct heap old = candidates->heap;
    candidates->heap = (struct heap){ 0 };
    candidates->is_stale = false;
    ranking_prepare(candidates->backlog, candidates->now);
    ARRAY_EACH(node, &old)
        offer(candidates, CONTAINER_OF(*node, struct bucket, candidate)->offered);
    ARRAY_CLEAR(&old);
}

struct drover_job *candidates_take(struct candidates *candidates)
{
    if (candidates->is_stale && candidates->heap.count > 1)
        rank_anew(candidates);
    struct heap_node *best = heap_first(&candidates->heap);
    if (!best)
        return NULL;
    heap_remove(&candidates->heap, best);
    return CONTAINER_OF(best, struct bucket, candidate)->offered;
}

void candidates_offer_again(struct candidates *candidates, struct drover_job *job)
{
    if (lineup_holds(&job->node))
        offer(candidates, job);
    else
        candidates_offer_next(candidates, job, INT64_MAX);
}

void candidates_offer_next(struct candidates *candidates, const struct drover_job *job,
                           int64_t limit)
{
    struct lineup_node *next = lineup_next(&job->bucket->ready, &job->node, limit);
    if (next)
        offer(candidates, CONTAINER_OF(next, struct drover_job, node));
}
