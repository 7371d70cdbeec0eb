#include "sched/lot.h"

#include <math.h>
#include <sys/param.h>

#include "sched/core_choice.h"

/* Several RSMAPs with many masks each have more combinations than a pass has time for. */
enum {
    MOST_TRIES = 256
};

int64_t stay_draw(const struct stay *stay, const struct claim *claim)
{
    double times = 1;
    if (claim->resource->consumption == CONSUMED_PER_SLOT)
        times = (double)stay->slots;
    else if (claim->resource->consumption == CONSUMED_PER_JOB)
        times = stay->is_first;
    return (int64_t)MIN(claim->amount * times, ID_MAP_MAX_IDS + 1);
}

static bool is_satisfied(const struct pick *pick)
{
    return (int64_t)pick->chosen.count == pick->wanted;
}

/* Takes one of each id that is left, among those with the mask or among the others. */
static void pick_round(struct pick *pick, const char *mask, bool alike)
{
    for (size_t i = 0; i < pick->map->ids.count && !is_satisfied(pick); i++) {
        if (pick->left[i] > 0 && text_equal(pick->map->ids.items[i]->mask, mask) == alike) {
            pick->left[i]--;
            *ARRAY_PUSH(&pick->chosen) = (int64_t)i;
        }
    }
}

static void put_back(struct pick *pick)
{
    ARRAY_EACH(index, &pick->chosen)
        pick->left[*index]++;
    ARRAY_CLEAR(&pick->chosen);
}

/* In rounds, so that a job gets a shared id twice only if there is no other. */
bool pick_ids(struct pick *pick, const char *mask)
{
    while (!is_satisfied(pick)) {
        size_t before = pick->chosen.count;
        pick_round(pick, mask, true);
        pick_round(pick, mask, false);
        if (pick->chosen.count == before) {
            put_back(pick);
            return false;
        }
    }
    ARRAY_SORT(&pick->chosen, compare_integers);
    return true;
}

static bool *copy_flags(const bool *flags, size_t count)
{
    return flags ? (bool *)xmemdup(flags, count * sizeof *flags) : NULL;
}

/* The cores among `allowed` that are near any chosen id. NULL is all. The caller frees it. */
static bool *narrow(const struct layout *layout, const struct pick *pick, const bool *allowed)
{
    ARRAY_EACH(index, &pick->chosen)
        if (!pick->map->ids.items[*index]->mask)
            return copy_flags(allowed, layout->cores.count);
    bool *near = xalloc(layout->cores.count * sizeof *near);
    ARRAY_EACH(index, &pick->chosen)
        layout_mark_mask(layout, pick->map->ids.items[*index]->mask, near);
    for (size_t i = 0; i < layout->cores.count; i++)
        near[i] = near[i] && layout->cores.items[i].cpus.count && (!allowed || allowed[i]);
    return near;
}

static bool has_any(const bool *flags, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (flags[i])
            return true;
    return false;
}

static bool has_memory_on_each_node(const struct lot *lot)
{
    size_t nodes = lot->vacancy.layout->nodes.count;
    for (size_t i = 0; i < nodes; i++)
        if (!amount_fits(lot->memory / (double)nodes, MAX(lot->vacancy.memory[i], 0)))
            return false;
    return true;
}

static enum shortage choose_cores(struct lot *lot, const bool *allowed)
{
    const struct need *need = lot->need;
    bool is_spread = need->mbind == MBIND_ROUND_ROBIN;
    if (allowed && !has_any(allowed, lot->vacancy.layout->cores.count))
        return SHORT_OF_NEAR_CORES;
    if (is_spread && !has_memory_on_each_node(lot))
        return SHORT_OF_MEMORY;
    if (!need->binding.strategy)
        return SHORT_OF_NOTHING;
    struct core_wish wish = { .binding = &need->binding,
                              .count = core_binding_size(&need->binding, lot->stay->slots),
                              .allowed = allowed };
    wish.bytes_per_core = is_spread ? 0 : lot->memory / (double)wish.count;
    if (core_choice_make(&lot->vacancy, &wish, &lot->cores))
        return SHORT_OF_NOTHING;
    if (wish.bytes_per_core == 0)
        return SHORT_OF_CORES;
    wish.bytes_per_core = 0;
    bool has_cores = core_choice_make(&lot->vacancy, &wish, &lot->cores);
    ARRAY_CLEAR(&lot->cores);
    return has_cores ? SHORT_OF_MEMORY : SHORT_OF_CORES;
}

static enum shortage choose_from(struct lot *lot, size_t next, const bool *allowed);

static enum shortage try_mask(struct lot *lot, size_t next, const char *mask, const bool *allowed)
{
    struct pick *pick = &lot->picks.items[next];
    if (!pick_ids(pick, mask))
        return SHORT_OF_IDS;
    bool *near = narrow(lot->vacancy.layout, pick, allowed);
    enum shortage shortage = choose_from(lot, next + 1, near);
    free(near);
    if (shortage)
        put_back(pick);
    return shortage;
}

/* Settles the picks from `next` on and then the cores, trying each mask until one leads there. */
static enum shortage choose_from(struct lot *lot, size_t next, const bool *allowed)
{
    if (next == lot->picks.count) {
        enum shortage shortage = choose_cores(lot, allowed);
        if (!shortage)
            lot->near = copy_flags(allowed, lot->vacancy.layout->cores.count);
        return shortage;
    }
    const struct pick *pick = &lot->picks.items[next];
    enum shortage shortage = SHORT_OF_IDS;
    const struct mapped_id *tried = NULL;
    for (size_t i = 0; shortage && i < pick->map->ids.count; i++) {
        const struct mapped_id *id = pick->map->ids.items[i];
        if (pick->left[i] == 0 || (tried && text_equal(tried->mask, id->mask)))
            continue;
        if (tried && lot->tries_left == 0)
            break;
        lot->tries_left -= tried != NULL;
        tried = id;
        shortage = try_mask(lot, next, id->mask, allowed);
    }
    return shortage;
}

static void read_claims(struct lot *lot, enum rivals rivals)
{
    const struct stay *stay = lot->stay;
    ARRAY_EACH(claim, &lot->need->claims) {
        if (claim->index == RESOURCE_MEMORY_POOL && lot->need->mbind && isfinite(claim->amount))
            lot->memory = claim->amount * (double)stay->slots;
        const struct id_map *map = inventory_find_map(&stay->host->inventory, claim->index);
        if (map && stay_draw(stay, claim) > 0)
            *ARRAY_PUSH(&lot->picks) =
                (struct pick){ .map = map,
                               .wanted = stay_draw(stay, claim),
                               .left = vacancy_count_ids(stay->host, map, &stay->stretch, rivals) };
    }
}

static bool needs_layout(const struct lot *lot)
{
    ARRAY_EACH(pick, &lot->picks)
        if (pick->map->has_masks)
            return true;
    return lot->need->binding.strategy || lot->need->mbind;
}

struct lot lot_choose(const struct need *need, const struct stay *stay, enum rivals rivals)
{
    struct lot lot = { .need = need,
                       .stay = stay,
                       .vacancy = vacancy_create(stay->host, &stay->stretch, rivals),
                       .tries_left = MOST_TRIES };
    read_claims(&lot, rivals);
    if (stay->host->inventory.layout.cores.count == 0 && needs_layout(&lot))
        lot.shortage = SHORT_OF_LAYOUT;
    else
        lot.shortage = choose_from(&lot, 0, NULL);
    return lot;
}

void lot_clear(struct lot *lot)
{
    ARRAY_EACH(pick, &lot->picks) {
        free(pick->left);
        ARRAY_CLEAR(&pick->chosen);
    }
    ARRAY_CLEAR(&lot->picks);
    ARRAY_CLEAR(&lot->cores);
    free(lot->near);
    vacancy_clear(&lot->vacancy);
}
