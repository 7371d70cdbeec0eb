#include "sched/assigner.h"

#include "sched/lot_record.h"

static enum rivals rivals_of(const struct match *match)
{
    if (match->when_idle)
        return RIVALS_NONE;
    return match->ignores_bookings || !match->stretch.duration ? RIVALS_RUNNING : RIVALS_ALL;
}

static enum shortage shortage_of(const struct match *match, const struct stay *stay,
                                 enum rivals rivals)
{
    struct lot lot = lot_choose(match->need, stay, rivals);
    enum shortage shortage = lot.shortage;
    lot_clear(&lot);
    return shortage;
}

static char *describe_cores(const struct vacancy *vacancy)
{
    size_t vacant = 0;
    for (size_t i = 0; i < vacancy->layout->cores.count; i++)
        vacant += vacancy->cores[i];
    return xformat("%zu of %zu cores free", vacant, vacancy->layout->cores.count);
}

static char *describe_memory(const struct vacancy *vacancy)
{
    double most = 0;
    for (size_t i = 0; i < vacancy->layout->nodes.count; i++)
        if (vacancy->memory[i] > most)
            most = vacancy->memory[i];
    return xformat("at most %s on a node", format_memory(most, 3).text);
}

static bool has_masks(const struct lot *lot)
{
    ARRAY_EACH(pick, &lot->picks)
        if (pick->map->has_masks)
            return true;
    return false;
}

/* With RIVALS_NONE the lot is one that the host can never give. */
static void explain(const struct match *match, const struct instance *instance,
                    const struct stay *stay, enum rivals rivals)
{
    const struct request *request = &match->need->request;
    struct lot lot = lot_choose(match->need, stay, rivals);
    if (lot.shortage == SHORT_OF_CORES)
        match_refuse(match, 0, instance, describe_cores(&lot.vacancy), "%s %.200s needs%s %s",
                     request->binding ? "-binding" : "-mbind",
                     text_or(request->binding, request->mbind),
                     has_masks(&lot) ? ", within the topology masks of its ids," : "",
                     rivals ? "cores that other jobs have" : "cores that the host does not have");
    else if (lot.shortage == SHORT_OF_MEMORY)
        match_refuse(match, 0, instance, describe_memory(&lot.vacancy),
                     "-mbind %s needs more memory than the NUMA nodes have%s", request->mbind,
                     rivals ? " left" : "");
    else if (lot.shortage == SHORT_OF_NEAR_CORES)
        match_refuse(match, 0, instance, NULL,
                     "the topology masks of the %sids leave the job no core",
                     rivals ? "free " : "");
    else
        match_refuse(match, 0, instance, NULL, "the host has too few %sids", rivals ? "free " : "");
    lot_clear(&lot);
}

static int refuse(const struct match *match, const struct instance *instance,
                  const struct stay *stay)
{
    if (shortage_of(match, stay, RIVALS_NONE)) {
        if (match->obstacles)
            explain(match, instance, stay, RIVALS_NONE);
        return WAIT_FOR_SETUP;
    }
    if (!shortage_of(match, stay, RIVALS_RUNNING))
        return match_refuse(match, WAIT_FOR_SLOTS | WAIT_FOR_PLAN, instance, NULL,
                            "the job would run into a reservation of the host's cores or NUMA "
                            "memory; a shorter h_rt may fit");
    if (match->obstacles)
        explain(match, instance, stay, RIVALS_RUNNING);
    return WAIT_FOR_SLOTS;
}

/* An advance reservation keeps amounts, and its jobs get their pieces when they start. */
int assigner_check(const struct match *match, const struct instance *instance,
                   const struct stay *stay)
{
    if (match->is_reservation)
        return 0;
    enum shortage shortage = shortage_of(match, stay, rivals_of(match));
    if (shortage != SHORT_OF_LAYOUT)
        return shortage ? refuse(match, instance, stay) : 0;
    if (match->when_idle && !instance->host->up)
        return 0;
    return match_refuse(
        match, WAIT_FOR_SETUP, instance, NULL,
        "the job is to be bound, and no topology sensor has reported the host's cores");
}

int assigner_limit(const struct match *match, const struct instance *instance, struct stay stay,
                   int64_t *more)
{
    int64_t before = stay.slots;
    stay.slots += *more;
    int wait = *more > 0 ? assigner_check(match, instance, &stay) : 0;
    if (!wait)
        return 0;
    int64_t too_many = *more;
    *more = 0;
    while (*more + 1 < too_many) {
        int64_t middle = *more + (too_many - *more) / 2;
        stay.slots = before + middle;
        if (shortage_of(match, &stay, rivals_of(match)))
            too_many = middle;
        else
            *more = middle;
    }
    /* What stands in the way of one more slot may pass, even if all of them could never be had. */
    stay.slots = before + too_many;
    struct match quiet = *match;
    quiet.obstacles = NULL;
    return wait | assigner_check(&quiet, instance, &stay);
}

static struct stay stay_on(const struct match *match, const struct host *host)
{
    const struct allocation *allocation = match->allocation;
    struct stay stay = { .host = host,
                         .slots = allocation_slots_on(allocation, host->name),
                         .is_first = text_equal(allocation->grants.items->host, host->name),
                         .stretch = match->stretch };
    stay.stretch.duration = allocation->duration;
    return stay;
}

static bool assign_host(const struct match *match, const struct host *host)
{
    struct stay stay = stay_on(match, host);
    struct lot lot = lot_choose(match->need, &stay, rivals_of(match));
    bool found = !lot.shortage;
    if (found)
        lot_record(&lot, ARRAY_PUSH(&match->allocation->assignments));
    lot_clear(&lot);
    return found;
}

/* Each host gets the cluster's ids that are drawn for the job's slots there. */
static bool assign_global(const struct match *match, const struct claim *claim)
{
    const struct host *whole = &match->cluster->whole;
    struct pick pick = { .map = inventory_find_map(&whole->inventory, claim->index) };
    if (!pick.map)
        return true;
    pick.left = vacancy_count_ids(whole, pick.map, &match->stretch, rivals_of(match));
    bool found = true;
    ARRAY_EACH(assignment, &match->allocation->assignments) {
        struct stay stay = stay_on(match, cluster_find_host(match->cluster, assignment->host));
        pick.wanted = stay_draw(&stay, claim);
        found = found && pick_ids(&pick, NULL);
        if (pick.chosen.count)
            pick_record(&pick, &match->cluster->resources, assignment);
        ARRAY_CLEAR(&pick.chosen);
    }
    free(pick.left);
    return found;
}

/* A job that asks for no piece must still be kept from a host's devices. */
static bool assign_all(const struct match *match)
{
    const struct allocation *allocation = match->allocation;
    ARRAY_EACH(grant, &allocation->grants) {
        const struct host *host = cluster_find_host(match->cluster, grant->host);
        if ((match->need->wants_pieces || host->inventory.has_devices) &&
            !assignments_find(&allocation->assignments, host->name) && !assign_host(match, host))
            return false;
    }
    ARRAY_EACH(claim, &match->need->claims)
        if (claim->resource->is_map && !assign_global(match, claim))
            return false;
    return true;
}

int assigner_complete(const struct match *match)
{
    if (match->is_reservation || assign_all(match))
        return 0;
    record_clear(&allocation_schema, match->allocation);
    return WAIT_FOR_SLOTS | WAIT_FOR_SETUP;
}
