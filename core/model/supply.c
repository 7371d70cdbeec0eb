#include "model/supply.h"

#include <math.h>
#include <sys/param.h>

#define DUST 1e-6

struct supply *supplies_find(const struct supplies *supplies, size_t resource)
{
    ARRAY_EACH(supply, supplies)
        if (supply->resource == resource)
            return supply;
    return NULL;
}

void supplies_clear(struct supplies *supplies)
{
    ARRAY_EACH(supply, supplies)
        ARRAY_CLEAR(&supply->shifts);
    ARRAY_CLEAR(supplies);
}

/* NaN if it is not asked for. A limit of INFINITY reserves nothing. */
static double requested(const struct resource *resource, const struct settings *requests)
{
    const char *text = settings_get(requests, resource->name);
    struct value value;
    struct drover_error ignored;
    if (!text || resource_is_textual(resource) ||
        resource_parse(resource, text, &value, &ignored) < 0)
        return NAN;
    return isinf(value.number) ? 0 : MAX(value.number, 0);
}

static double amount_of(const struct resource *resource, double asked)
{
    double amount = isnan(asked) ? resource->fallback : asked;
    if (resource->relation == RELATION_EXCLUSIVE)
        return amount > 0 ? EXCLUSIVE_SUPPLY : 1;
    return amount;
}

/* Scripts give one amount under two or three names, so the largest counts and not their sum. */
static double memory_of(const struct resources *resources, const struct settings *requests)
{
    double asked = NAN;
    double fallback = resources->items[RESOURCE_MEMORY_POOL].fallback;
    ARRAY_EACH(resource, resources) {
        if (!resource->is_pooled)
            continue;
        double amount = requested(resource, requests);
        if (isnan(asked) || amount > asked)
            asked = amount;
        if (isfinite(resource->fallback))
            fallback = MAX(fallback, resource->fallback);
    }
    return isnan(asked) ? fallback : asked;
}

struct claims claims_create(const struct resources *resources, const struct settings *requests)
{
    struct claims claims = { 0 };
    for (size_t i = 0; i < resources->count; i++) {
        const struct resource *resource = &resources->items[i];
        if (!resource->consumption)
            continue;
        double amount = i == RESOURCE_MEMORY_POOL
                            ? memory_of(resources, requests)
                            : amount_of(resource, requested(resource, requests));
        if (amount > 0)
            *ARRAY_PUSH(&claims) = (struct claim){ resource, i, amount };
    }
    return claims;
}

static const struct claim *claim_on(const struct claims *claims, const struct supply *supply)
{
    ARRAY_EACH(claim, claims)
        if (claim->index == supply->resource)
            return claim;
    return NULL;
}

static bool is_per_slot(const struct resource *resource)
{
    return resource->consumption == CONSUMED_PER_SLOT && resource->relation != RELATION_EXCLUSIVE;
}

double claims_per_slot(const struct claims *claims, const struct supply *supply)
{
    const struct claim *claim = claim_on(claims, supply);
    return claim && is_per_slot(claim->resource) ? claim->amount : 0;
}

double claims_once(const struct claims *claims, const struct supply *supply,
                   const struct portion *portion)
{
    if (supply->resource == SUPPLY_OF_JOBS)
        return portion->first_of_job;
    const struct claim *claim = claim_on(claims, supply);
    if (!claim || is_per_slot(claim->resource))
        return 0;
    bool is_exclusive = claim->resource->relation == RELATION_EXCLUSIVE;
    bool is_due = portion->first_of_job;
    if (is_exclusive ? supply->level == LEVEL_HOST
                     : claim->resource->consumption == CONSUMED_PER_HOST)
        is_due = portion->first_on_host;
    else if (is_exclusive && supply->level == LEVEL_QUEUE)
        is_due = portion->first_in_queue;
    return is_due ? claim->amount : 0;
}

double claims_draw(const struct claims *claims, const struct supply *supply,
                   const struct portion *portion)
{
    return claims_once(claims, supply, portion) +
           claims_per_slot(claims, supply) * (double)portion->slots;
}

void amount_add(double *total, double change)
{
    *total += change;
    if (*total < DUST)
        *total = 0;
}

bool amount_fits(double wanted, double left)
{
    return wanted <= left + DUST;
}
