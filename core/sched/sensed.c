#include "sched/sensed.h"

#include "model/offer.h"
#include "sched/suitability.h"

static bool is_reported(const struct claim *claim, const struct host *host)
{
    return claim->resource->relation != RELATION_EXCLUSIVE &&
           (host->load[claim->index].reporter || host->cluster->whole.load[claim->index].reporter);
}

bool sensed_applies(const struct need *need, const struct host *host)
{
    ARRAY_EACH(claim, &need->claims)
        if (is_reported(claim, host))
            return true;
    return false;
}

/* What the job's earlier portions draw from the report at a level. */
static double drawn_before(const struct claim *claim, enum level level,
                           const struct footing *footing)
{
    bool is_global = level == LEVEL_GLOBAL;
    if (claim->resource->consumption == CONSUMED_PER_SLOT)
        return claim->amount * (double)(is_global ? footing->slots : footing->slots_on_host);
    if (claim->resource->consumption == CONSUMED_PER_HOST && is_global)
        return claim->amount * (double)footing->hosts;
    return 0;
}

static int64_t slots_within(const struct claims *claims, const struct supply *reported,
                            const struct portion *portion)
{
    return amount_slots(reported->capacity - reported->pending,
                        claims_once(claims, reported, portion), claims_per_slot(claims, reported),
                        portion->slots);
}

static int refuse(const struct match *match, const struct instance *instance,
                  const struct claim *claim, const struct offer *offer)
{
    static const char *const scopes[] = { [CONSUMED_PER_SLOT] = " for each slot",
                                          [CONSUMED_PER_JOB] = "",
                                          [CONSUMED_PER_HOST] = " on each host" };
    const struct resource *resource = claim->resource;
    int wait = WAIT_FOR_LOAD;
    if (resource_values_get(&match->cluster->adjustments, claim->index))
        wait |= WAIT_FOR_SLOTS;
    if (!match->obstacles)
        return wait;
    return match_refuse(match, wait, instance, offer_describe(resource, offer),
                        "the job needs %s=%s%s, and a sensor reports too little", resource->name,
                        resource_format_amount(resource, claim->amount).text,
                        scopes[resource->consumption]);
}

static int limit_at(const struct match *match, const struct instance *instance,
                    const struct claim *claim, enum level level, const struct footing *footing,
                    struct portion *portion)
{
    const struct host *host = level == LEVEL_GLOBAL ? &match->cluster->whole : instance->host;
    struct offer offer =
        host_offer(host, claim->index, suitability_view(match, instance, claim->resource));
    if (offer.source == OFFER_NONE)
        return 0;
    struct supply reported = { .resource = claim->index,
                               .level = level,
                               .capacity = offer.value.number,
                               .pending = drawn_before(claim, level, footing) };
    int64_t slots = slots_within(&match->need->claims, &reported, portion);
    if (slots == portion->slots)
        return 0;
    portion->slots = slots;
    return refuse(match, instance, claim, &offer);
}

int sensed_limit(const struct match *match, const struct instance *instance,
                 const struct footing *footing, struct portion *portion)
{
    int wait = 0;
    ARRAY_EACH(claim, &match->need->claims) {
        if (!is_reported(claim, instance->host))
            continue;
        wait |= limit_at(match, instance, claim, LEVEL_GLOBAL, footing, portion);
        wait |= limit_at(match, instance, claim, LEVEL_HOST, footing, portion);
    }
    return wait;
}
