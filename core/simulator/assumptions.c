#include "simulator/assumptions.h"

#include <math.h>

#include "cli/queues.h"
#include "model/load.h"
#include "model/offer.h"

static void assume(struct texts *assumptions, char *sentence)
{
    if (texts_contain(assumptions, sentence))
        free(sentence);
    else
        texts_adopt(assumptions, sentence);
}

static void give_memory(struct cluster *cluster, const struct host_row *row)
{
    struct host *host = cluster_find_host(cluster, row->name);
    const struct offer_row *total = offers_find(&row->offers, "mem_total");
    if (!host || !total)
        return;
    struct load_value value = { .name = total->name, .number = total->number, .fixed = true };
    host_set_load(host, &(struct load_values){ &value, 1 }, 0, NULL);
}

static bool is_decided(const struct formula *formula, const struct instance *instance)
{
    struct vantage vantage = { .instance = instance };
    return !isnan(formula_evaluate(formula, vantage_source(&vantage)));
}

/* Instances share their rules, so a selection that one cannot decide goes for all of them. */
static void open_instance(const struct instance *instance, struct texts *assumptions)
{
    struct queue_rules *rules = (struct queue_rules *)instance->rules;
    const char *queue = instance->queue->name;
    if (rules->thresholds.count) {
        assume(assumptions, xformat("the load_thresholds of %s are never reached", queue));
        resource_values_clear(&rules->thresholds);
    }
    if (rules->select && !is_decided(rules->select, instance)) {
        assume(assumptions, xformat("the selection of %s is true on all its hosts", queue));
        formula_destroy(rules->select);
        rules->select = NULL;
    }
}

void assume_hosts(struct cluster *cluster, const struct host_rows *known, struct texts *assumptions)
{
    ARRAY_EACH(host, &cluster->hosts)
        host->up = true;
    ARRAY_EACH(row, known)
        give_memory(cluster, row);
    /* No sensor will report, so each pool stays as it is now, even if that is infinite. */
    ARRAY_EACH(host, &cluster->hosts)
        host->has_own_pool = true;
    ARRAY_EACH(instance, &cluster->instances)
        open_instance(instance, assumptions);
}

static bool is_offered_anywhere(const struct cluster *cluster, const struct resource *resource)
{
    size_t index = resource_index(&cluster->resources, resource);
    ARRAY_EACH(instance, &cluster->instances)
        if (instance_offer(instance, index, 0).source != OFFER_NONE)
            return true;
    return false;
}

/* A resource that is unknown, or a consumable that nothing offers, is for the matcher to refuse. */
static bool needs_sensor(const struct cluster *cluster, const struct resource *resource)
{
    return resource && !resource->consumption && !resource->is_pooled &&
           !is_offered_anywhere(cluster, resource);
}

/* Returns whether the request draws on hosts' memory. */
static bool drop_unknown_values(const struct cluster *cluster, struct settings *hard,
                                struct texts *assumptions)
{
    bool wants_memory = false;
    for (size_t i = hard->count; i-- > 0;) {
        const struct resource *resource =
            resources_find_exact(&cluster->resources, hard->items[i].name);
        wants_memory = wants_memory || (resource && resource->is_pooled);
        if (!needs_sensor(cluster, resource))
            continue;
        assume(assumptions, xformat("every host meets every request for %s", resource->name));
        settings_remove(hard, resource->name);
    }
    return wants_memory;
}

/* A formula that is not valid is for the matcher to refuse, too. */
static bool is_decided_anywhere(const struct cluster *cluster, const char *text)
{
    struct drover_error ignored;
    struct formula *formula = formula_create(&cluster->resources, text, &ignored);
    bool decided = !formula;
    for (size_t i = 0; !decided && i < cluster->instances.count; i++)
        decided = is_decided(formula, &cluster->instances.items[i]);
    formula_destroy(formula);
    return decided;
}

static void drop_unknown_selections(const struct cluster *cluster, struct texts *selections,
                                    struct texts *assumptions)
{
    for (size_t i = selections->count; i-- > 0;) {
        if (is_decided_anywhere(cluster, selections->items[i]))
            continue;
        assume(assumptions, xstrdup("a -select that needs a sensor is true on every host"));
        free(selections->items[i]);
        ARRAY_REMOVE(selections, &selections->items[i]);
    }
}

static void note_unlimited_memory(const struct cluster *cluster, struct texts *assumptions)
{
    size_t unlimited = 0;
    ARRAY_EACH(host, &cluster->hosts)
        unlimited += isinf(supplies_find(&host->supplies, RESOURCE_MEMORY_POOL)->capacity) != 0;
    if (unlimited)
        assume(assumptions, xformat("memory never runs out on %zu of %zu hosts, which have no "
                                    "mem_pool in their complex_values",
                                    unlimited, cluster->hosts.count));
}

void assume_requests(const struct cluster *cluster, struct workload *workload,
                     struct texts *assumptions)
{
    bool wants_memory = false;
    ARRAY_EACH(job, &workload->jobs) {
        wants_memory |= drop_unknown_values(cluster, &job->request.hard, assumptions);
        drop_unknown_selections(cluster, &job->request.select, assumptions);
    }
    if (wants_memory)
        note_unlimited_memory(cluster, assumptions);
}
