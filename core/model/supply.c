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

/* NaN if it is not asked for. INFINITY of a limit that is no consumable only lifts the limit. */
static double requested(const struct resources *resources, const struct resource *resource,
                        const struct settings *requests)
{
    const char *text = settings_get(requests, resource->name);
    struct value value;
    struct drover_error ignored;
    if (!text || resource_is_textual(resource) ||
        resource_parse(resource, text, &value, &ignored) < 0)
        return NAN;
    bool is_mere_limit =
        resource_index(resources, resource) < LIMIT_COUNT && !resource->consumption;
    return isinf(value.number) && is_mere_limit ? NAN : MAX(value.number, 0);
}

/* Scripts give one amount under two or three names, so the largest counts and not their sum. */
static double requested_memory(const struct resources *resources, const struct settings *requests)
{
    double largest = NAN;
    ARRAY_EACH(resource, resources)
        if (resource->is_pooled)
            largest = fmax(largest, requested(resources, resource, requests));
    return largest;
}

static double default_memory(const struct resources *resources)
{
    double largest = resources->items[RESOURCE_MEMORY_POOL].fallback;
    ARRAY_EACH(resource, resources)
        if (resource->is_pooled && isfinite(resource->fallback))
            largest = MAX(largest, resource->fallback);
    return largest;
}

static double wanted_amount(const struct resources *resources, size_t index,
                            const struct settings *requests)
{
    const struct resource *resource = &resources->items[index];
    if (index == RESOURCE_MEMORY_POOL) {
        double asked = requested_memory(resources, requests);
        return isnan(asked) ? default_memory(resources) : asked;
    }
    double asked = requested(resources, resource, requests);
    return isnan(asked) ? resource->fallback : asked;
}

/* An infinite request was met only by infinite supplies, and there is nothing to count of it. */
static double granted_amount(const struct resources *resources, size_t index,
                             const struct settings *granted)
{
    if (index == RESOURCE_SLOTS)
        return 1;
    double amount = requested(resources, &resources->items[index], granted);
    if (isnan(amount) && index == RESOURCE_MEMORY_POOL)
        amount = requested_memory(resources, granted);
    return isfinite(amount) ? amount : 0;
}

typedef double amount_finder(const struct resources *resources, size_t index,
                             const struct settings *requests);

static struct claims collect(const struct resources *resources, const struct settings *requests,
                             amount_finder *find_amount)
{
    struct claims claims = { 0 };
    for (size_t i = 0; i < resources->count; i++) {
        const struct resource *resource = &resources->items[i];
        if (!resource->consumption)
            continue;
        double amount = find_amount(resources, i, requests);
        if (resource->relation == RELATION_EXCLUSIVE)
            amount = amount > 0 ? EXCLUSIVE_SUPPLY : 1;
        if (amount > 0)
            *ARRAY_PUSH(&claims) = (struct claim){ resource, i, amount };
    }
    return claims;
}

struct claims claims_create(const struct resources *resources, const struct settings *requests)
{
    return collect(resources, requests, wanted_amount);
}

struct claims claims_create_granted(const struct resources *resources,
                                    const struct settings *granted)
{
    return collect(resources, granted, granted_amount);
}

void claims_write_down(const struct claims *claims, struct settings *requests)
{
    ARRAY_EACH(claim, claims) {
        const char *name = claim->resource->name;
        bool is_stated = claim->index != RESOURCE_MEMORY_POOL && settings_find(requests, name);
        if (is_stated || claim->index == RESOURCE_SLOTS || isinf(claim->amount))
            continue;
        if (claim->resource->relation != RELATION_EXCLUSIVE)
            settings_put(requests, name, label_format("%.9f", claim->amount).text);
        else if (claim->amount == EXCLUSIVE_SUPPLY)
            settings_put(requests, name, "TRUE");
    }
}

/* An infinite claim leaves an infinite supply as it is. */
static const struct claim *claim_on(const struct claims *claims, const struct supply *supply)
{
    ARRAY_EACH(claim, claims)
        if (claim->index == supply->resource)
            return isinf(claim->amount) && isinf(supply->capacity) ? NULL : claim;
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

int64_t amount_slots(double left, double once, double each, int64_t most)
{
    if ((once == 0 && each == 0) || amount_fits(once + each * (double)most, left))
        return most;
    if (each == 0 || left < once)
        return 0;
    int64_t slots = (int64_t)((left - once) / each);
    return slots + amount_fits(once + each * (double)(slots + 1), left);
}
