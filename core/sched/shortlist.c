#include "sched/shortlist.h"

#include "sched/room.h"
#include "sched/screen.h"
#include "sched/standings.h"
#include "sched/suitability.h"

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

/* Only a match that gives a place cares which candidate is the best. */
static struct candidate candidate_at(const struct attempt *attempt, size_t index)
{
    const struct match *match = attempt->match;
    const struct instance *instance = &match->cluster->instances.items[index];
    struct candidate candidate = {
        .instance = instance,
        .is_for_script_only = match->need->master_queues.count &&
                              !queue_names_include(&match->need->hard_queues, instance),
    };
    if (!match->allocation)
        return candidate;
    candidate.shortfall = shortfall_in(attempt, instance);
    candidate.soft_misses = suitability_soft_misses(match->need, instance);
    suitability_order(match->need, instance, candidate.order);
    candidate.rank = match->standings ? match->standings->of_instance[index].rank
                                      : standings_rank(match, instance);
    return candidate;
}

static void gather_all(const struct screen *screen)
{
    struct attempt *attempt = screen->attempt;
    for (size_t block = 0; block < attempt->match->cluster->changes.blocks; block++) {
        for (uint64_t open = screen_open_in(screen, block); open;) {
            size_t index = mask_take(&open, block);
            if (screen_passes(screen, index))
                *ARRAY_PUSH(&attempt->candidates) = candidate_at(attempt, index);
        }
    }
    if (attempt->match->allocation)
        ARRAY_SORT(&attempt->candidates, compare_candidates);
}

/* The search for the one best instance, for a job on one host. */
struct search {
    const struct screen *screen;
    const struct match *match;
    struct candidate best; /* with no instance until one is found */
    size_t best_index;
    bool is_ideal; /* the best leaves none of the job's own wishes open, so only rank can beat it */
};

static void consider(struct search *search, size_t index)
{
    if (!screen_passes(search->screen, index))
        return;
    struct candidate candidate = candidate_at(search->screen->attempt, index);
    if (search->best.instance && compare_candidates(&candidate, &search->best) >= 0)
        return;
    search->best = candidate;
    search->best_index = index;
    search->is_ideal = !search->match->is_exhaustive && candidate.soft_misses == 0 &&
                       candidate.shortfall == 0 && search->match->need->order.count == 0;
}

static bool block_may_win(const struct search *search, size_t block)
{
    const struct standings *standings = search->match->standings;
    if (!search->is_ideal || !standings)
        return true;
    return standing_beats(&standings->leaders[block], &standings->of_instance[search->best_index]);
}

static bool instance_may_win(const struct search *search, size_t index)
{
    const struct match *match = search->match;
    if (!search->is_ideal)
        return true;
    if (match->standings)
        return standing_beats(&match->standings->of_instance[index],
                              &match->standings->of_instance[search->best_index]);
    return match->rank || match->cluster->instances.items[index].rules->seq_no <
                              search->best.instance->rules->seq_no;
}

static bool is_settled(const struct search *search)
{
    return search->best.instance && !search->match->allocation;
}

static void search_block(struct search *search, size_t block)
{
    for (uint64_t open = screen_open_in(search->screen, block); open && !is_settled(search);) {
        size_t index = mask_take(&open, block);
        if (instance_may_win(search, index))
            consider(search, index);
    }
}

/* Most jobs fit the leader of the standings, and then no block has anything better. */
static void try_leader(struct search *search)
{
    size_t index = search->match->standings->leader->instance;
    if (screen_open_in(search->screen, index / BLOCK_INSTANCES) & mask_of(index))
        consider(search, index);
}

static void gather_best(const struct screen *screen)
{
    const struct match *match = screen->attempt->match;
    struct search search = { .screen = screen, .match = match };
    if (match->standings)
        try_leader(&search);
    for (size_t block = 0; block < match->cluster->changes.blocks && !is_settled(&search); block++)
        if (block_may_win(&search, block))
            search_block(&search, block);
    if (search.best.instance)
        *ARRAY_PUSH(&screen->attempt->candidates) = search.best;
}

void shortlist_gather(struct attempt *attempt)
{
    const struct match *match = attempt->match;
    struct screen screen = screen_create(attempt);
    if (match->cluster->instances.count == 0 || screen_is_shut(&screen))
        return;
    if (match->standings)
        standings_update(match->standings, match);
    if (attempt_rule(attempt) == RULE_ONE_HOST)
        gather_best(&screen);
    else
        gather_all(&screen);
}

static void swap(struct candidate *a, struct candidate *b)
{
    struct candidate kept = *a;
    *a = *b;
    *b = kept;
}

bool shortlist_choose_first(struct attempt *attempt)
{
    struct portion portion = attempt_least_portion(attempt);
    portion.first_of_job = true;
    ARRAY_EACH(candidate, &attempt->candidates) {
        int refusal = screen_check_master_queue(attempt->match, candidate->instance);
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
