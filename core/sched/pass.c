#include "sched/pass.h"

#include <math.h>

enum {
    SLICE_ATTEMPTS = 128,
    /* Each slice ranks every active bucket anew, so with many of them a slice has to do more. */
    BUCKETS_PER_EXTRA_ATTEMPT = 16,
};

struct drover_pass {
    struct backlog *backlog;
    int64_t now;
    pass_start *start;
    void *context;
    struct heap candidates;
    size_t attempts_left;
    struct bucket *current; /* the candidate that the policy is looking at */
    int missed;             /* why that did not fit, once it has been tried */
};

static struct drover_job *head_of(const struct bucket *bucket)
{
    return CONTAINER_OF(heap_first(&bucket->ready), struct drover_job, node);
}

static void offer(struct drover_pass *pass, struct bucket *bucket)
{
    const struct policy *order = &pass->backlog->policies.order;
    const struct drover_job *job = head_of(bucket);
    double score = 0;
    if (order->ops && order->ops->score)
        score = order->ops->score(order->self, job, pass->now);
    bucket->candidate = (struct heap_node){ .key = isnan(score) ? 0 : -score, .tie = job->id };
    heap_add(&pass->candidates, &bucket->candidate);
}

/*
 * A shape is parked only once the policy moves on from it. A plan that stops at a job, to keep
 * slots for it, therefore meets that job again in the next pass.
 */
const struct drover_job *pass_next(struct drover_pass *pass)
{
    if (pass->current && pass->missed)
        backlog_park(pass->backlog, pass->current->shape, pass->missed);
    pass->current = NULL;
    pass->missed = 0;

    while (pass->attempts_left > 0 && pass->backlog->cluster->free_slots > 0) {
        struct heap_node *best = heap_first(&pass->candidates);
        if (!best)
            break;
        heap_remove(&pass->candidates, best);
        struct bucket *bucket = CONTAINER_OF(best, struct bucket, candidate);
        /* One job's start can make another's condition false. */
        if (bucket->shape->wait == 0 && bucket->ready.count > 0) {
            pass->current = bucket;
            return head_of(bucket);
        }
    }
    return NULL;
}

static void rank_place(void *context, const struct instance *instance, struct drover_rank *rank)
{
    const struct drover_pass *pass = context;
    const struct policy *place = &pass->backlog->policies.place;
    place->ops->place(place->self, head_of(pass->current), (const struct drover_place *)instance,
                      rank);
}

static enum drover_start_result explain_miss(const struct drover_pass *pass)
{
    struct match idle = { .cluster = pass->backlog->cluster,
                          .need = &pass->current->shape->need,
                          .when_idle = true,
                          .keeps_states = true };
    return (pass->missed & WAIT_FOR_SLOTS) && match_run(&idle) == 0 ? DROVER_BUSY
                                                                    : DROVER_UNSUITABLE;
}

enum drover_start_result pass_try_start(struct drover_pass *pass)
{
    struct bucket *bucket = pass->current;
    if (!bucket)
        return DROVER_UNSUITABLE;
    if (pass->attempts_left > 0)
        pass->attempts_left--;

    struct allocation allocation = { 0 };
    struct match match = { .cluster = pass->backlog->cluster,
                           .need = &bucket->shape->need,
                           .rank = pass->backlog->policies.place.ops ? rank_place : NULL,
                           .rank_context = pass,
                           .allocation = &allocation };
    pass->missed = match_run(&match);
    if (pass->missed)
        return explain_miss(pass);

    pass->current = NULL;
    pass->start(pass->context, head_of(bucket), &allocation);
    if (bucket->ready.count > 0)
        offer(pass, bucket);
    return DROVER_STARTED;
}

void pass_run(struct backlog *backlog, int64_t now, pass_start *start, void *context)
{
    backlog->wants_pass = false;
    backlog->has_newcomer = false;
    if (backlog->cluster->free_slots == 0)
        return;

    struct drover_pass pass = {
        .backlog = backlog, .now = now, .start = start, .context = context
    };
    struct shape *shape;
    struct bucket *bucket;
    LIST_FOREACH(shape, &backlog->by_wait[0], in_state)
        LIST_FOREACH(bucket, &shape->ready_buckets, in_shape)
            offer(&pass, bucket);
    pass.attempts_left = SLICE_ATTEMPTS + pass.candidates.count / BUCKETS_PER_EXTRA_ATTEMPT;

    const struct policy *plan = &backlog->policies.plan;
    plan->ops->plan(plan->self, &pass);
    backlog->wants_pass = pass.attempts_left == 0 || backlog->has_newcomer;
    heap_clear(&pass.candidates);
}
