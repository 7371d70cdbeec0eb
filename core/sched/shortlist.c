#include "sched/shortlist.h"

#include <math.h>

#include "sched/room.h"
#include "sched/suitability.h"

static int check_master_queue(const struct match *match, const struct instance *instance)
{
    if (queue_names_include(&match->need->master_queues, instance))
        return 0;
    return match_refuse(match, WAIT_FOR_SETUP, instance, NULL,
                        "the job's script may run only in its -masterq");
}

void shortlist_gather(struct attempt *attempt)
{
    const struct match *match = attempt->match;
    struct portion least = attempt_least_portion(attempt);
    ARRAY_EACH(instance, &match->cluster->instances) {
        int refusal = suitability_check(match, instance, attempt->pe);
        if (!refusal && attempt_rule(attempt) == RULE_ONE_HOST)
            refusal = check_master_queue(match, instance);
        if (!refusal && attempt->quotas)
            refusal = quota_check_requests(match, attempt->quotas, instance);
        if (!refusal && match->cluster->reservations.count) {
            struct stretch stretch = attempt_stretch(attempt, instance);
            refusal = reserved_check_place(match, attempt->reservation, instance, &stretch);
        }
        if (!refusal)
            refusal = room_check(attempt, instance, &least);
        attempt->wait |= refusal;
        if (refusal)
            continue;
        *ARRAY_PUSH(&attempt->candidates) = (struct candidate){
            .instance = instance,
            .is_for_script_only = match->need->master_queues.count &&
                                  !queue_names_include(&match->need->hard_queues, instance),
        };
        if (!match->allocation && attempt_rule(attempt) == RULE_ONE_HOST)
            return;
    }
}

static int compare_reals(double a, double b)
{
    return (a > b) - (a < b);
}

static int compare_candidates(const void *a, const void *b)
{
    const struct candidate *left = a;
    const struct candidate *right = b;
    int order = compare_integers(&left->soft_misses, &right->soft_misses);
    if (!order)
        order = compare_integers(&left->shortfall, &right->shortfall);
    for (size_t i = 0; !order && i < REQUEST_MAX_ORDER; i++)
        order = compare_reals(left->order[i], right->order[i]);
    if (!order)
        order = compare_reals(left->rank.first, right->rank.first);
    if (!order)
        order = compare_reals(left->rank.second, right->rank.second);
    if (!order)
        order = compare_integers(&left->instance->rules->seq_no, &right->instance->rules->seq_no);
    return order ? order : (left->instance > right->instance) - (left->instance < right->instance);
}

static int64_t shortfall_in(const struct attempt *attempt, const struct instance *instance)
{
    const struct request *request = &attempt->match->need->request;
    if (attempt_rule(attempt) != RULE_ONE_HOST || request->min_slots == request->max_slots)
        return 0;
    const struct supply *tightest;
    struct portion all = { request->max_slots, true, true, true };
    return all.slots - room_for(attempt, instance, all, &tightest);
}

static void rate(const struct attempt *attempt, struct candidate *candidate)
{
    const struct match *match = attempt->match;
    candidate->shortfall = shortfall_in(attempt, candidate->instance);
    candidate->soft_misses = suitability_soft_misses(match->need, candidate->instance);
    suitability_order(match->need, candidate->instance, candidate->order);
    if (match->rank)
        match->rank(match->rank_context, candidate->instance, &candidate->rank);
    if (isnan(candidate->rank.first))
        candidate->rank.first = INFINITY;
    if (isnan(candidate->rank.second))
        candidate->rank.second = INFINITY;
}

static void swap(struct candidate *a, struct candidate *b)
{
    struct candidate kept = *a;
    *a = *b;
    *b = kept;
}

void shortlist_order(struct attempt *attempt)
{
    if (!attempt->match->allocation || attempt->candidates.count < 2)
        return;
    ARRAY_EACH(candidate, &attempt->candidates) {
        rate(attempt, candidate);
        if (compare_candidates(candidate, attempt->candidates.items) < 0)
            swap(candidate, attempt->candidates.items);
    }
    if (attempt_rule(attempt) != RULE_ONE_HOST)
        ARRAY_SORT(&attempt->candidates, compare_candidates);
}

bool shortlist_choose_first(struct attempt *attempt)
{
    struct portion portion = attempt_least_portion(attempt);
    portion.first_of_job = true;
    ARRAY_EACH(candidate, &attempt->candidates) {
        int refusal = check_master_queue(attempt->match, candidate->instance);
        if (!refusal)
            refusal = room_check(attempt, candidate->instance, &portion);
        attempt->wait |= refusal;
        if (refusal)
            continue;
        for (; candidate > attempt->candidates.items; candidate--)
            swap(candidate, candidate - 1);
        return true;
    }
    return false;
}
