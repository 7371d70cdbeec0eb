#include "sched/taking.h"

#include "sched/room.h"
#include "sched/shortage.h"

/* Adds a portion to what is pending on the quotas' counters, or with NULL forgets all that is. */
static void pend_on_quotas(const struct attempt *attempt, const struct instance *instance,
                           const struct portion *portion)
{
    const struct quota_meters *meters = quota_reach_meters(attempt->quotas, instance);
    ARRAY_EACH(meter, meters) {
        if (!(*meter)->counts)
            continue;
        struct supply *supply = quota_reach_supply(attempt->quotas, *meter, instance, true);
        if (portion)
            supply->pending += claims_draw(&attempt->match->need->claims, supply, portion);
        else
            supply->pending = 0;
    }
}

/* On each host a job gets only one queue that is above or below another, lest it stop itself. */
static void respect_subordination(struct attempt *attempt, const struct candidate *candidate,
                                  struct portion *portion)
{
    const struct slot_limit *tightest;
    attempt->wait |=
        room_limit_by_subordination(attempt, candidate->instance, &portion->slots, &tightest);
    if (portion->first_on_host || !portion->first_in_queue)
        return;
    ARRAY_EACH(other, &attempt->candidates)
        if (other->taken && other->instance->subordination &&
            other->instance->host == candidate->instance->host)
            portion->slots = 0;
}

/* Cuts a portion's slots down to what a candidate can give, and notes why it had to. */
static void fit(struct attempt *attempt, const struct candidate *candidate, struct portion *portion)
{
    const struct instance *instance = candidate->instance;
    const struct supply *tightest = NULL;
    portion->slots = room_for(attempt, instance, *portion, &tightest);
    if (tightest && tightest->level == LEVEL_QUOTA)
        attempt->wait |= shortage_refuse_quota(attempt, instance, tightest);
    else if (tightest && tightest->used > 0)
        attempt->wait |= WAIT_FOR_SLOTS;
    if (tightest && tightest->bookings > 0)
        attempt->wait |= WAIT_FOR_SLOTS | WAIT_FOR_PLAN;
    attempt->wait |= room_limit_by_sensors(attempt, instance, portion);
    if (instance->subordination)
        respect_subordination(attempt, candidate, portion);
    if (attempt->match->need->wants_pieces)
        attempt->wait |= assigner_limit(attempt->match, instance,
                                        attempt_stay(attempt, instance, portion), &portion->slots);
    if (tightest && attempt->match->obstacles && !attempt->reservation)
        reserved_blame(attempt->match, instance, tightest, &attempt->match->stretch);
}

static void pend(const struct attempt *attempt, const struct instance *instance,
                 const struct portion *portion)
{
    struct supplies levels[SUPPLY_LEVELS];
    attempt_supplies(attempt, instance, levels);
    for (size_t level = 0; level < SUPPLY_LEVELS; level++)
        ARRAY_EACH(supply, &levels[level])
            supply->pending += claims_draw(&attempt->match->need->claims, supply, portion);
    if (attempt->quotas)
        pend_on_quotas(attempt, instance, portion);
}

/* Takes from `least` to `most` more slots from a candidate, or none. Returns how many. */
static int64_t take(struct attempt *attempt, struct candidate *candidate, int64_t least,
                    int64_t most)
{
    const struct instance *instance = candidate->instance;
    if (candidate->is_for_script_only && attempt->taken)
        return 0;
    bool is_one_of_many = candidate->is_for_script_only && attempt_rule(attempt) != RULE_ONE_HOST;
    struct portion portion = {
        .slots = is_one_of_many ? least : most,
        .first_of_job = attempt->taken == 0,
        .first_on_host = !map_get_text(&attempt->hosts_used, instance->host->name),
        .first_in_queue = candidate->taken == 0,
    };
    fit(attempt, candidate, &portion);
    if (portion.slots < least)
        return 0;
    pend(attempt, instance, &portion);
    if (portion.first_on_host && attempt_rule(attempt) != RULE_ONE_HOST)
        map_put_text(&attempt->hosts_used, instance->host->name, instance->host);
    candidate->taken += portion.slots;
    attempt->taken += portion.slots;
    return portion.slots;
}

/* Goes once round the hosts, taking `step` slots from each. Returns whether any gave them. */
static bool go_round(struct attempt *attempt, int64_t step, int64_t wanted)
{
    struct map served = { 0 };
    ARRAY_EACH(candidate, &attempt->candidates) {
        struct host *host = candidate->instance->host;
        if (attempt->taken + step <= wanted && !map_get_text(&served, host->name) &&
            take(attempt, candidate, step, step))
            map_put_text(&served, host->name, host);
    }
    bool any = served.count > 0;
    map_clear(&served);
    return any;
}

static void take_up_to(struct attempt *attempt, int64_t wanted)
{
    const struct request *request = &attempt->match->need->request;
    switch (attempt_rule(attempt)) {
    case RULE_ONE_HOST:
        take(attempt, attempt->candidates.items, request_slots(request), wanted);
        break;
    case RULE_FILL_UP:
        for (size_t i = 0; attempt->taken < wanted && i < attempt->candidates.count; i++)
            take(attempt, &attempt->candidates.items[i], 1, wanted - attempt->taken);
        break;
    case RULE_ROUND_ROBIN:
        while (attempt->taken < wanted && go_round(attempt, 1, wanted))
            continue;
        break;
    case RULE_FIXED:
        go_round(attempt, attempt->spread.slots_per_host, wanted);
        break;
    }
}

void taking_forget(const struct attempt *attempt)
{
    ARRAY_EACH(candidate, &attempt->candidates) {
        struct supplies levels[SUPPLY_LEVELS];
        attempt_supplies(attempt, candidate->instance, levels);
        if (candidate->taken && attempt->quotas)
            pend_on_quotas(attempt, candidate->instance, NULL);
        for (size_t level = 0; candidate->taken && level < SUPPLY_LEVELS; level++)
            ARRAY_EACH(supply, &levels[level])
                supply->pending = 0;
    }
}

/* A count that falls into a gap, as 3 does with -pe smp 2,4, is given back for the next below. */
void taking_run(struct attempt *attempt)
{
    const struct request *request = &attempt->match->need->request;
    take_up_to(attempt, attempt->pe ? request->max_slots : 1);
    for (int64_t fewer; (fewer = request_round_slots(request, attempt->taken)) < attempt->taken;) {
        taking_forget(attempt);
        ARRAY_EACH(candidate, &attempt->candidates)
            candidate->taken = 0;
        map_clear(&attempt->hosts_used);
        attempt->taken = 0;
        take_up_to(attempt, fewer);
    }
}
