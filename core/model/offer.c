#include "model/offer.h"

#include <math.h>
#include <sys/param.h>

#include "model/load.h"

struct search {
    const struct resource *definition;
    size_t resource;
    int view;
    struct offer offer;
};

static bool is_stricter(const struct search *search, double number)
{
    switch (search->definition->relation) {
    case RELATION_AT_MOST:
    case RELATION_BELOW:
    case RELATION_EXCLUSIVE:
        return number <= search->offer.value.number;
    case RELATION_AT_LEAST:
    case RELATION_ABOVE:
        return number >= search->offer.value.number;
    default:
        return true;
    }
}

static void consider(struct search *search, enum offer_source source, enum level level,
                     struct value value)
{
    if (search->offer.source == OFFER_NONE || is_stricter(search, value.number))
        search->offer = (struct offer){ source, level, value, search->offer.varies };
}

static void consider_load(struct search *search, const struct host *host, enum level level)
{
    const struct reading *reading = &host->load[search->resource];
    if (!reading->reporter)
        return;
    search->offer.varies |= !reading->fixed;
    if (!reading->fixed && (search->view & VIEW_IDLE))
        return;
    struct value value = reading->value;
    if (!value.text && (search->view & VIEW_ADJUSTED))
        value.number = host_adjusted_load(host, search->resource);
    consider(search, reading->fixed ? OFFER_FIXED_LOAD : OFFER_LOAD, level, value);
}

static void consider_configured(struct search *search, const struct resource_values *values,
                                const struct supplies *supplies, enum level level)
{
    if (!search->definition->consumption) {
        const struct value *value = resource_values_get(values, search->resource);
        if (value)
            consider(search, OFFER_FIXED, level, *value);
        return;
    }
    const struct supply *supply = supplies_find(supplies, search->resource);
    if (!supply || isinf(supply->capacity) || (search->view & VIEW_NO_SUPPLIES))
        return;
    double left = MAX(supply->capacity - (search->view & VIEW_IDLE ? 0 : supply->used), 0);
    if (search->definition->relation == RELATION_EXCLUSIVE)
        left = left == supply->capacity;
    consider(search, OFFER_CONSUMABLE, level, (struct value){ .number = left });
}

static struct search search_host(const struct host *host, size_t resource, int view)
{
    const struct host *whole = &host->cluster->whole;
    struct search search = { &host->cluster->resources.items[resource], resource, view, { 0 } };
    consider_load(&search, whole, LEVEL_GLOBAL);
    consider_configured(&search, &whole->values, &whole->supplies, LEVEL_GLOBAL);
    if (host == whole)
        return search;
    consider_load(&search, host, LEVEL_HOST);
    consider_configured(&search, &host->values, &host->supplies, LEVEL_HOST);
    return search;
}

struct offer host_offer(const struct host *host, size_t resource, int view)
{
    return search_host(host, resource, view).offer;
}

struct offer instance_offer(const struct instance *instance, size_t resource, int view)
{
    struct search search = search_host(instance->host, resource, view);
    if (resource == RESOURCE_HOSTNAME)
        consider(&search, OFFER_FIXED, LEVEL_QUEUE,
                 (struct value){ .text = (char *)instance->host->name });
    if (resource < LIMIT_COUNT)
        consider(&search, OFFER_FIXED, LEVEL_QUEUE,
                 (struct value){ .number = instance->rules->limits[resource] });
    consider_configured(&search, &instance->rules->values, &instance->supplies, LEVEL_QUEUE);
    return search.offer;
}

bool instance_has_supply(const struct instance *instance, size_t resource)
{
    const struct cluster *cluster = instance->host->cluster;
    if (cluster->resources.items[resource].is_map)
        return inventory_find_map(&instance->host->inventory, resource) ||
               inventory_find_map(&cluster->whole.inventory, resource);
    return supplies_find(&instance->supplies, resource) ||
           supplies_find(&instance->host->supplies, resource) ||
           supplies_find(&cluster->whole.supplies, resource);
}

struct label offer_source_letters(const struct offer *offer)
{
    static const char levels[] = { [LEVEL_GLOBAL] = 'g', [LEVEL_HOST] = 'h', [LEVEL_QUEUE] = 'q' };
    static const char sources[] = {
        [OFFER_LOAD] = 'l', [OFFER_FIXED_LOAD] = 'l', [OFFER_FIXED] = 'f', [OFFER_CONSUMABLE] = 'c'
    };
    return label_format("%c%c", levels[offer->level], sources[offer->source]);
}

char *offer_describe(const struct resource *resource, const struct offer *offer)
{
    if (offer->source == OFFER_NONE)
        return xformat("no %s", resource->name);
    char *value = resource_format(resource, &offer->value);
    char *text = xformat("%s:%s=%s", offer_source_letters(offer).text, resource->name, value);
    free(value);
    return text;
}

/* What has been found out about any instance may then change with each job that draws from it. */
static void watch_if_shared(const struct instance *instance, size_t resource)
{
    struct supply *shared = supplies_find(&instance->host->cluster->whole.supplies, resource);
    if (shared)
        shared->is_watched = true;
}

static bool look(void *context, const struct resource *resource, bool local, struct value *value)
{
    struct vantage *vantage = context;
    const struct instance *instance = vantage->instance;
    size_t index = resource_index(&instance->host->cluster->resources, resource);
    struct offer offer = { 0 };
    watch_if_shared(instance, index);
    if (!local)
        offer = instance_offer(instance, index, vantage->view);
    else if (vantage->local)
        offer = host_offer(vantage->local, index, vantage->view);
    vantage->varied |= offer.varies || offer.source == OFFER_CONSUMABLE || !instance->host->up;
    *value = offer.value;
    return offer.source != OFFER_NONE;
}

const struct formula_source *vantage_source(struct vantage *vantage)
{
    vantage->source = (struct formula_source){ look, vantage };
    return &vantage->source;
}

bool offer_reaches(const struct resources *resources, const struct offer *offer,
                   const struct resource_value *threshold)
{
    const struct resource *resource = &resources->items[threshold->resource];
    /* A threshold's text is the pattern, but its number is what the load is held against. */
    return offer->value.text ? resource_satisfies(resource, &threshold->value, &offer->value)
                             : resource_satisfies(resource, &offer->value, &threshold->value);
}

const struct resource_value *instance_passed_threshold(const struct instance *instance)
{
    ARRAY_EACH(threshold, &instance->rules->thresholds) {
        watch_if_shared(instance, threshold->resource);
        struct offer offer = instance_offer(instance, threshold->resource, VIEW_ADJUSTED);
        if (offer.source == OFFER_NONE ||
            offer_reaches(&instance->host->cluster->resources, &offer, threshold))
            return threshold;
    }
    return NULL;
}

char *instance_alarm(const struct instance *instance)
{
    const struct resource_value *threshold =
        instance->host->up ? instance_passed_threshold(instance) : NULL;
    if (instance->host->fault || !threshold)
        return xstrdup(instance->host->fault);
    const struct resource *resource =
        &instance->host->cluster->resources.items[threshold->resource];
    struct offer offer = instance_offer(instance, threshold->resource, VIEW_ADJUSTED);
    bool is_adjusted =
        offer.value.number != instance_offer(instance, threshold->resource, 0).value.number;
    char *offered = offer_describe(resource, &offer);
    char *limit = resource_format(resource, &threshold->value);
    char *alarm = xformat("%s%s, and the load threshold is %s", offered,
                          is_adjusted ? " counting jobs that have just started" : "", limit);
    free(offered);
    free(limit);
    return alarm;
}

int64_t instance_flags(const struct instance *instance)
{
    if (!instance->host->up)
        return instance->flags | instance->closures | QUEUE_UNKNOWN;
    bool in_alarm = instance->host->fault || instance_passed_threshold(instance);
    return instance->flags | instance->closures | (in_alarm ? QUEUE_ALARM : 0);
}
