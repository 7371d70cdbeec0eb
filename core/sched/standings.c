#include "sched/standings.h"

#include <math.h>
#include <sys/param.h>

void standings_clear(struct standings *standings)
{
    free(standings->of_instance);
    free(standings->leaders);
    *standings = (struct standings){ 0 };
}

struct drover_rank standings_rank(const struct match *match, const struct instance *instance)
{
    struct drover_rank rank = { 0 };
    if (match->rank)
        match->rank(match->rank_context, instance, &rank);
    if (isnan(rank.first))
        rank.first = INFINITY;
    if (isnan(rank.second))
        rank.second = INFINITY;
    return rank;
}

static bool has_no_slot(const struct supplies *supplies)
{
    const struct supply *slots = supplies_find(supplies, RESOURCE_SLOTS);
    return slots && slots->used >= slots->capacity;
}

static struct standing assess(const struct match *match, size_t index)
{
    const struct instance *instance = &match->cluster->instances.items[index];
    struct standing standing = { .seq_no = instance->rules->seq_no, .instance = index };
    standing.is_full = has_no_slot(&instance->supplies) || has_no_slot(&instance->host->supplies);
    if (!standing.is_full)
        standing.rank = standings_rank(match, instance);
    return standing;
}

static const struct standing *best_of(const struct standing *first, size_t count)
{
    const struct standing *best = first;
    for (size_t i = 1; i < count; i++)
        if (standing_beats(&first[i], best))
            best = &first[i];
    return best;
}

static void update_block(struct standings *standings, const struct match *match, size_t block)
{
    const struct changes *changes = &match->cluster->changes;
    uint64_t stale = changes_since(changes, block, standings->serial);
    if (!stale)
        return;
    while (stale) {
        size_t index = mask_take(&stale, block);
        standings->of_instance[index] = assess(match, index);
    }
    size_t first = block * BLOCK_INSTANCES;
    size_t count = MIN(changes->instances - first, (size_t)BLOCK_INSTANCES);
    standings->leaders[block] = *best_of(&standings->of_instance[first], count);
}

void standings_update(struct standings *standings, const struct match *match)
{
    const struct changes *changes = &match->cluster->changes;
    if (standings->serial == changes->last || changes->blocks == 0)
        return;
    if (!standings->of_instance) {
        standings->of_instance = xalloc(changes->instances * sizeof *standings->of_instance);
        standings->leaders = xalloc(changes->blocks * sizeof *standings->leaders);
    }
    for (size_t block = 0; block < changes->blocks; block++)
        update_block(standings, match, block);
    standings->leader = best_of(standings->leaders, changes->blocks);
    standings->serial = changes->last;
}
