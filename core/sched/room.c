#include "sched/room.h"

#include <inttypes.h>

#include "sched/sensed.h"
#include "sched/shortage.h"

double room_left_in(const struct attempt *attempt, const struct instance *instance,
                    const struct supply *supply, bool ignores_bookings)
{
    const struct match *match = attempt->match;
    struct stretch stretch = attempt_stretch(attempt, instance);
    double left = supply->capacity - supply->pending;
    if (match->when_idle)
        return left;
    if (supply->level == LEVEL_QUOTA && match->quota_use != QUOTA_USE_PLANNED)
        return left - (match->quota_use == QUOTA_USE_PRESENT ? supply->used : 0);
    if (ignores_bookings || match->ignores_bookings || !stretch.duration)
        return left - timeline_running(supply, &stretch);
    return left - timeline_peak(supply, &stretch);
}

double room_left(const struct attempt *attempt, const struct instance *instance,
                 const struct supply *supply, bool ignores_bookings)
{
    const struct supply *part = attempt_part_of(attempt, supply);
    if (!part)
        return room_left_in(attempt, instance, supply, ignores_bookings);
    /* Other jobs may have overstayed in what is reserved. */
    const struct match *match = attempt->match;
    bool is_now = !match->when_idle && match->stretch.from <= match->stretch.now;
    double vacant = supply->capacity - (is_now ? supply->used : 0);
    return MIN(room_left_in(attempt, instance, part, ignores_bookings), vacant) - supply->pending;
}

int64_t room_in_supply(const struct attempt *attempt, const struct instance *instance,
                       const struct supply *supply, const struct portion *portion)
{
    double each = claims_per_slot(&attempt->match->need->claims, supply);
    double once = claims_once(&attempt->match->need->claims, supply, portion);
    if (once == 0 && each == 0)
        return portion->slots;
    return amount_slots(room_left(attempt, instance, supply, false), once, each, portion->slots);
}

/* As room_for, under the quotas alone. */
static int64_t room_in_quotas(const struct attempt *attempt, const struct instance *instance,
                              struct portion portion, const struct supply **tightest)
{
    const struct quota_meters *meters = quota_reach_meters(attempt->quotas, instance);
    ARRAY_EACH(meter, meters) {
        if (!(*meter)->counts)
            continue;
        const struct supply *supply = quota_reach_supply(attempt->quotas, *meter, instance, false);
        int64_t slots = room_in_supply(attempt, instance, supply, &portion);
        if (slots < portion.slots)
            *tightest = supply;
        portion.slots = slots;
    }
    return portion.slots;
}

int64_t room_for(const struct attempt *attempt, const struct instance *instance,
                 struct portion portion, const struct supply **tightest)
{
    struct supplies levels[SUPPLY_LEVELS];
    attempt_supplies(attempt, instance, levels);
    if (attempt->quotas)
        portion.slots = room_in_quotas(attempt, instance, portion, tightest);
    for (size_t level = SUPPLY_LEVELS; level-- > 0;) {
        ARRAY_EACH(supply, &levels[level]) {
            int64_t slots = room_in_supply(attempt, instance, supply, &portion);
            if (slots < portion.slots)
                *tightest = supply;
            portion.slots = slots;
        }
    }
    return portion.slots;
}

/*
 * The slots that a limit leaves for a queue below its head. Those of its equals and betters count
 * even while they are suspended, so that their tasks resume before a new one starts.
 */
static int64_t left_under(const struct attempt *attempt, const struct instance *instance,
                          const struct slot_limit *limit, bool ignores_bookings)
{
    double left = (double)limit->slots;
    ARRAY_EACH(member, &limit->members) {
        const struct supply *slots = (*member)->supplies.items;
        if (subordination_compare((*member)->subordination, instance->subordination) <= 0)
            left -= slots->capacity - room_left(attempt, instance, slots, ignores_bookings);
    }
    return (int64_t)MAX(left, 0);
}

int room_limit_by_subordination(const struct attempt *attempt, const struct instance *instance,
                                int64_t *slots, const struct slot_limit **tightest)
{
    if (attempt->reservation)
        return 0;
    int wait = 0;
    ARRAY_EACH(each, &instance->subordination->limits) {
        int64_t left = left_under(attempt, instance, *each, false);
        if ((*each)->head == instance || left >= *slots)
            continue;
        wait |= WAIT_FOR_SLOTS;
        if (left_under(attempt, instance, *each, true) > left)
            wait |= WAIT_FOR_PLAN;
        *slots = left;
        *tightest = *each;
    }
    return wait;
}

static int check_slot_limits(const struct attempt *attempt, const struct instance *instance,
                             int64_t needed)
{
    const struct slot_limit *tightest = NULL;
    int64_t slots = needed;
    int wait = room_limit_by_subordination(attempt, instance, &slots, &tightest);
    if (!tightest || !attempt->match->obstacles)
        return wait;
    return match_refuse(attempt->match, wait, instance,
                        xformat("%" PRId64 " of %" PRId64 " left", slots, tightest->slots),
                        "the job needs slots=%" PRId64
                        ", and the subordinate_list of %s leaves less",
                        needed, tightest->head->queue->name);
}

int room_limit_by_sensors(const struct attempt *attempt, const struct instance *instance,
                          struct portion *portion)
{
    if (!sensed_applies(attempt->match->need, instance->host))
        return 0;
    struct footing footing = { .slots = attempt->taken,
                               .hosts = (int64_t)attempt->hosts_used.count };
    for (size_t i = 0; !portion->first_on_host && i < attempt->candidates.count; i++)
        if (attempt->candidates.items[i].instance->host == instance->host)
            footing.slots_on_host += attempt->candidates.items[i].taken;
    return sensed_limit(attempt->match, instance, &footing, portion);
}

static int check_pieces(const struct attempt *attempt, const struct instance *instance,
                        const struct portion *portion)
{
    struct stay stay = attempt_stay(attempt, instance, portion);
    stay.slots += portion->slots;
    return assigner_check(attempt->match, instance, &stay);
}

int room_check(const struct attempt *attempt, const struct instance *instance,
               const struct portion *portion)
{
    struct portion sensed = *portion;
    int wait = room_limit_by_sensors(attempt, instance, &sensed);
    if (wait)
        return wait;
    const struct supply *tightest = NULL;
    room_for(attempt, instance, *portion, &tightest);
    if (tightest && tightest->level == LEVEL_QUOTA)
        return shortage_refuse_quota(attempt, instance, tightest);
    if (tightest)
        return shortage_refuse(attempt, instance, tightest, portion);
    wait = instance->subordination ? check_slot_limits(attempt, instance, portion->slots) : 0;
    return wait || !attempt->match->need->wants_pieces ? wait
                                                       : check_pieces(attempt, instance, portion);
}

/* Whether running jobs leave too little of a supply, whatever is booked. */
static bool is_used_up(const struct attempt *attempt, const struct instance *instance,
                       const struct supply *supply, const struct portion *portion)
{
    double each = claims_per_slot(&attempt->match->need->claims, supply);
    double once = claims_once(&attempt->match->need->claims, supply, portion);
    if (once == 0 && each == 0)
        return false;
    double left = room_left(attempt, instance, supply, true);
    return amount_slots(left, once, each, portion->slots) < portion->slots;
}

static int check_unbooked(const struct attempt *attempt, const struct instance *instance,
                          const struct supplies *supplies, const struct portion *portion)
{
    ARRAY_EACH(supply, supplies)
        if (is_used_up(attempt, instance, supply, portion))
            return shortage_refuse(attempt, instance, supply, portion);
    return 0;
}

static int check_uniform_quota(const struct attempt *attempt, const struct instance *any,
                               const struct quota *quota, const struct portion *portion)
{
    ARRAY_EACH(meter, &quota->meters) {
        if (!meter->counts || meter->limit.terms.count)
            continue;
        const struct supply *supply = quota_reach_supply(attempt->quotas, meter, any, false);
        if (is_used_up(attempt, any, supply, portion))
            return quota_check_refuse(attempt->match, any, supply, false);
    }
    return 0;
}

/* Only the first of a set's rules for the job is sure to be the one that applies. */
static int check_uniform_quotas(const struct attempt *attempt, const struct instance *any,
                                const struct portion *portion)
{
    const struct quotas *quotas = &attempt->quotas->quotas;
    int wait = 0;
    for (size_t i = 0; !wait && i < quotas->count; i++) {
        const struct quota *quota = quotas->items[i];
        if (quota->is_uniform && (i == 0 || quotas->items[i - 1]->set != quota->set))
            wait = check_uniform_quota(attempt, any, quota, portion);
    }
    return wait;
}

int room_check_own(const struct attempt *attempt, const struct instance *instance,
                   const struct portion *portion)
{
    struct supplies levels[SUPPLY_LEVELS];
    struct portion sensed = *portion;
    attempt_supplies(attempt, instance, levels);
    int wait = room_limit_by_sensors(attempt, instance, &sensed);
    if (!wait)
        wait = check_unbooked(attempt, instance, &levels[LEVEL_QUEUE], portion);
    return wait ? wait : check_unbooked(attempt, instance, &levels[LEVEL_HOST], portion);
}

int room_check_slots(const struct attempt *attempt, const struct instance *instance,
                     const struct portion *portion)
{
    const struct supply *slots = instance->supplies.items;
    return is_used_up(attempt, instance, slots, portion)
               ? shortage_refuse(attempt, instance, slots, portion)
               : 0;
}

int room_check_shared(const struct attempt *attempt, const struct portion *portion)
{
    const struct instance *any = attempt->match->cluster->instances.items;
    struct supplies levels[SUPPLY_LEVELS];
    attempt_supplies(attempt, any, levels);
    int wait = attempt->quotas ? check_uniform_quotas(attempt, any, portion) : 0;
    if (!wait)
        wait = check_unbooked(attempt, any, &levels[LEVEL_PE], portion);
    return wait ? wait : check_unbooked(attempt, any, &levels[LEVEL_GLOBAL], portion);
}
