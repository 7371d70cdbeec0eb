#include "sched/core_choice.h"

#include <sys/param.h>

struct chooser {
    const struct vacancy *vacancy;
    const struct core_wish *wish;
    int64_t *room; /* for each node, how many more cores its memory is enough for */
    struct integers *cores;
};

/* Neighbours that share their socket and their node. */
struct neighbourhood {
    size_t first;
    size_t end;
    int64_t vacant;
};

struct neighbourhoods {
    ARRAY_MEMBERS(struct neighbourhood);
};

static const struct core *core_at(const struct chooser *chooser, size_t index)
{
    return &chooser->vacancy->layout->cores.items[index];
}

static bool is_vacant(const struct chooser *chooser, int64_t index)
{
    const bool *allowed = chooser->wish->allowed;
    return index >= 0 && (size_t)index < chooser->vacancy->layout->cores.count &&
           chooser->vacancy->cores[index] && (!allowed || allowed[index]);
}

static bool is_complete(const struct chooser *chooser)
{
    return (int64_t)chooser->cores->count == chooser->wish->count;
}

static bool take(struct chooser *chooser, int64_t index)
{
    if (!is_vacant(chooser, index))
        return false;
    int64_t *room = &chooser->room[core_at(chooser, (size_t)index)->node];
    if (*room == 0)
        return false;
    --*room;
    *ARRAY_PUSH(chooser->cores) = index;
    return true;
}

static void give_back(struct chooser *chooser)
{
    ARRAY_EACH(index, chooser->cores)
        chooser->room[core_at(chooser, (size_t)*index)->node]++;
    ARRAY_CLEAR(chooser->cores);
}

static void take_named(struct chooser *chooser)
{
    ARRAY_EACH(place, &chooser->wish->binding->places)
        take(chooser, layout_find_core(chooser->vacancy->layout, *place));
}

static void take_stride(struct chooser *chooser, int64_t index)
{
    while (!is_complete(chooser) && take(chooser, index))
        index += chooser->wish->binding->step;
}

static void take_first_stride(struct chooser *chooser)
{
    for (size_t i = 0; i < chooser->vacancy->layout->cores.count && !is_complete(chooser); i++) {
        give_back(chooser);
        take_stride(chooser, (int64_t)i);
    }
}

static struct neighbourhoods find_neighbourhoods(const struct chooser *chooser)
{
    struct neighbourhoods all = { 0 };
    struct neighbourhood *last = NULL;
    for (size_t i = 0; i < chooser->vacancy->layout->cores.count; i++) {
        const struct core *core = core_at(chooser, i);
        if (!last || core->place.socket != core[-1].place.socket || core->node != core[-1].node) {
            last = ARRAY_PUSH(&all);
            last->first = i;
        }
        last->end = i + 1;
        last->vacant += is_vacant(chooser, (int64_t)i);
    }
    return all;
}

/* The one that can give most, on the socket if any there can give at all; or NULL. */
static struct neighbourhood *roomiest(const struct chooser *chooser,
                                      const struct neighbourhoods *all, int64_t socket)
{
    struct neighbourhood *best = NULL;
    int64_t best_score = 0;
    ARRAY_EACH(each, all) {
        const struct core *core = core_at(chooser, each->first);
        int64_t score = MIN(each->vacant, chooser->room[core->node]);
        if (score > 0 && core->place.socket == socket)
            score += BINDING_MAX_CORES;
        if (score > best_score) {
            best = each;
            best_score = score;
        }
    }
    return best;
}

/* Cores that are close together, from where there are most. */
static void take_compact(struct chooser *chooser)
{
    struct neighbourhoods all = find_neighbourhoods(chooser);
    int64_t socket = -1;
    while (!is_complete(chooser)) {
        struct neighbourhood *best = roomiest(chooser, &all, socket);
        if (!best)
            break;
        for (size_t i = best->first; i < best->end && !is_complete(chooser); i++)
            take(chooser, (int64_t)i);
        best->vacant = 0;
        socket = core_at(chooser, best->first)->place.socket;
    }
    ARRAY_CLEAR(&all);
}

static int64_t *measure_room(const struct vacancy *vacancy, double bytes_per_core)
{
    int64_t *room = xalloc(vacancy->layout->nodes.count * sizeof *room);
    for (size_t i = 0; i < vacancy->layout->nodes.count; i++)
        room[i] = amount_slots(vacancy->memory[i], 0, bytes_per_core, BINDING_MAX_CORES);
    return room;
}

bool core_choice_make(const struct vacancy *vacancy, const struct core_wish *wish,
                      struct integers *cores)
{
    const struct core_binding *binding = wish->binding;
    struct chooser chooser = { vacancy, wish, measure_room(vacancy, wish->bytes_per_core), cores };
    if (binding->strategy == STRATEGY_EXPLICIT)
        take_named(&chooser);
    else if (binding->places.count)
        take_stride(&chooser, layout_find_core(vacancy->layout, binding->places.items[0]));
    else if (binding->strategy == STRATEGY_STRIDING)
        take_first_stride(&chooser);
    else
        take_compact(&chooser);
    bool found = is_complete(&chooser);
    if (found)
        ARRAY_SORT(cores, compare_integers);
    else
        ARRAY_CLEAR(cores);
    free(chooser.room);
    return found;
}
