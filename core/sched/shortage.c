#include "sched/shortage.h"

#include <inttypes.h>

#include "sched/room.h"

static char *describe_amount(const struct resource *resource, double amount)
{
    if (resource->type == RESOURCE_INT || resource->type == RESOURCE_DOUBLE)
        return xformat("%.10g", MAX(amount, 0));
    return resource_format(resource, &(struct value){ .number = MAX(amount, 0) });
}

int shortage_refuse(const struct attempt *attempt, const struct instance *instance,
                    const struct supply *supply, const struct portion *portion)
{
    static const char *const holders[] = { [LEVEL_GLOBAL] = "the cluster",
                                           [LEVEL_HOST] = "the host",
                                           [LEVEL_QUEUE] = "the queue",
                                           [LEVEL_PE] = "the parallel environment" };
    const struct match *match = attempt->match;
    const struct resource *resource = &match->cluster->resources.items[supply->resource];
    double wanted = claims_draw(&match->need->claims, supply, portion);
    const struct supply *part = attempt_part_of(attempt, supply);
    double capacity = part ? MIN(part->capacity, supply->capacity) : supply->capacity;
    bool could_fit = amount_fits(wanted, capacity);
    double room = room_left(attempt, instance, supply, true);
    bool is_booked = amount_fits(wanted, room);
    int wait = could_fit ? WAIT_FOR_SLOTS | (is_booked ? WAIT_FOR_PLAN : 0) : WAIT_FOR_SETUP;
    const char *holder = holders[supply->level];
    if (!match->obstacles)
        return wait;
    struct label own = label_format("reservation %" PRId64, match->need->reservation);
    if (part && !amount_fits(wanted, room_left_in(attempt, instance, part, true)))
        holder = own.text;
    struct stretch stretch = attempt_stretch(attempt, instance);
    if (could_fit && !part && reserved_blame(match, instance, supply, &stretch) && is_booked)
        return wait;
    if (is_booked)
        return match_refuse(
            match, wait, instance, NULL,
            "the job would run into a reservation of %s's %s; a shorter h_rt may fit", holder,
            resource->name);
    if (resource->relation == RELATION_EXCLUSIVE && part && !could_fit)
        return match_refuse(match, wait, instance, NULL, "%s was not made with -l %s", holder,
                            resource->name);
    if (resource->relation == RELATION_EXCLUSIVE)
        return match_refuse(match, wait, instance, NULL,
                            wanted > 1 ? "%s has other jobs, and so cannot be had with -l %s"
                                       : "%s belongs to a job with -l %s",
                            holder, resource->name);
    if (could_fit && supply->resource == RESOURCE_SLOTS && room < 1)
        return match_refuse(match, wait, instance, NULL, "%s is full", holder);
    char *needed = describe_amount(resource, wanted);
    char *left = describe_amount(resource, room);
    char *all = describe_amount(resource, capacity);
    match_refuse(match, wait, instance,
                 could_fit ? xformat("%s of %s left", left, all) : xformat("%s in all", all),
                 "the job needs %s=%s, and %s has less%s", resource->name, needed, holder,
                 could_fit ? " left" : "");
    free(needed);
    free(left);
    free(all);
    return wait;
}

int shortage_refuse_quota(const struct attempt *attempt, const struct instance *instance,
                          const struct supply *supply)
{
    bool is_booked =
        room_left(attempt, instance, supply, false) < room_left(attempt, instance, supply, true);
    return quota_check_refuse(attempt->match, instance, supply, is_booked);
}

/* Names the supply that ran out, if it is one that all hosts share. */
void shortage_explain(const struct attempt *attempt, int64_t needed)
{
    const struct supply *tightest = NULL;
    const struct instance *instance = attempt->candidates.items->instance;
    struct supplies levels[SUPPLY_LEVELS];
    struct portion all = { needed, true, true, true };
    attempt_supplies(attempt, instance, levels);
    for (size_t level = LEVEL_GLOBAL; level < SUPPLY_LEVELS; level += LEVEL_PE)
        ARRAY_EACH(supply, &levels[level])
            if (room_in_supply(attempt, instance, supply, &all) < needed)
                tightest = supply;
    if (tightest)
        shortage_refuse(attempt, instance, tightest, &all);
    else
        match_refuse(attempt->match, 0, NULL, NULL,
                     "under the allocation rule of %s, the suitable queues offer %" PRId64
                     " slots together, not %" PRId64,
                     attempt->pe ? attempt->pe->name : "", attempt->taken, needed);
}
