#include "sched/suitability.h"

#include <math.h>

#include "model/offer.h"
#include "model/pattern.h"
#include "sched/opening.h"

static const struct resource *resource_at(const struct instance *instance, size_t index)
{
    return &instance->host->cluster->resources.items[index];
}

static int view_of(const struct match *match)
{
    return match->when_idle ? VIEW_IDLE : VIEW_ADJUSTED;
}

static int check_access(const struct match *match, const struct instance *instance,
                        const struct access *access, const char *whose)
{
    const struct need *need = match->need;
    if (!access_admits_user(access, &need->user_sets))
        return match_refuse(match, WAIT_FOR_SETUP, instance, NULL,
                            "the %s's access lists keep the user out", whose);
    if (access_admits_project(access, need->project))
        return 0;
    if (!need->project)
        return match_refuse(match, WAIT_FOR_SETUP, instance, NULL,
                            "the %s takes only jobs of certain projects", whose);
    return match_refuse(match, WAIT_FOR_SETUP, instance, NULL, "the %s does not take project %s",
                        whose, need->project);
}

static bool offers_pe(const struct instance *instance, const struct pe *pe)
{
    ARRAY_EACH(offered, &instance->rules->pes)
        if (*offered == pe)
            return true;
    return false;
}

static int check_kind(const struct match *match, const struct instance *instance,
                      const struct pe *pe)
{
    if (pe && !offers_pe(instance, pe))
        return match_refuse(match, WAIT_FOR_SETUP, instance, NULL,
                            "the queue does not offer parallel environment %s", pe->name);
    const char *checkpoint = match->need->request.checkpoint;
    if (checkpoint && !texts_contain(&instance->rules->checkpoints, checkpoint))
        return match_refuse(match, WAIT_FOR_SETUP, instance, NULL,
                            "the queue does not offer checkpointing environment %s", checkpoint);
    if (match->need->immediate ? instance->rules->takes_immediate
                               : pe || checkpoint || instance->rules->takes_batch)
        return 0;
    return match_refuse(match, WAIT_FOR_SETUP, instance, NULL, "the queue takes no %s jobs",
                        match->need->immediate ? "interactive" : "serial batch");
}

static int check_state(const struct match *match, const struct instance *instance)
{
    if (match->when_idle)
        return 0;
    bool tells = match->obstacles;
    if (instance->host->drain_reason)
        return match_refuse(match, WAIT_FOR_SETUP, instance,
                            tells ? xstrdup(instance->host->drain_reason) : NULL,
                            "the host is drained");
    if (!instance->host->up)
        return match_refuse(match, WAIT_FOR_SETUP, instance, NULL, "the execd is not running");
    if (instance->flags & QUEUE_ERROR)
        return match_refuse(match, WAIT_FOR_SETUP, instance,
                            tells ? xstrdup(instance->error_reason) : NULL,
                            "the queue is in error, until qmod -cq");
    if (instance->flags & QUEUE_DISABLED)
        return match_refuse(match, WAIT_FOR_SETUP, instance,
                            tells ? xstrdup(instance->disabled_reason) : NULL,
                            "the queue is disabled");
    if (instance->flags & QUEUE_SUSPENDED)
        return match_refuse(match, WAIT_FOR_SETUP, instance, NULL, "the queue is suspended");
    int wait = instance->closures || instance->rules->calendar ? opening_check(match, instance) : 0;
    if (wait)
        return wait;
    /* Reserved slots are a promise, which load neither prevents nor breaks. */
    bool heeds_load = !match->is_reservation && !match->need->reservation;
    if (!instance->host->fault && !(heeds_load && instance_passed_threshold(instance)))
        return 0;
    wait = instance->host->fault ? WAIT_FOR_SETUP : WAIT_FOR_ANYTHING & ~WAIT_FOR_START;
    return match_refuse(match, wait, instance, tells ? instance_alarm(instance) : NULL,
                        "the queue is in alarm");
}

static int check_forced(const struct match *match, const struct instance *instance)
{
    ARRAY_EACH(index, &match->cluster->forced) {
        const struct resource *resource = resource_at(instance, *index);
        struct offer offer = instance_offer(instance, *index, VIEW_IDLE);
        bool applies = resource->is_pooled || offer.source >= OFFER_FIXED;
        if (applies && !resource_values_get(&match->need->hard, *index))
            return match_refuse(match, WAIT_FOR_SETUP, instance, NULL,
                                "the job must ask for %s with -l", resource->name);
    }
    return 0;
}

static int refuse_demand(const struct match *match, const struct instance *instance, size_t asked,
                         size_t offered, const struct offer *offer)
{
    const char *name = resource_at(instance, asked)->name;
    int wait = offer->varies || offer->source == OFFER_NONE ? WAIT_FOR_LOAD : WAIT_FOR_SETUP;
    if (offer->varies && resource_values_get(&match->cluster->adjustments, offered))
        wait |= WAIT_FOR_SLOTS;
    if (!match->obstacles)
        return wait;
    return match_refuse(match, wait, instance,
                        offer_describe(resource_at(instance, offered), offer),
                        "-l %s=%s is not offered", name,
                        text_or(settings_get(&match->need->request.hard, name), ""));
}

/* Even on an idle host, no more can be free than there is. */
static int check_ceiling(const struct match *match, const struct instance *instance,
                         const struct resource_value *demand)
{
    const struct resources *resources = &match->cluster->resources;
    const struct resource *resource = &resources->items[demand->resource];
    if (!resource->ceiling || resource->type != RESOURCE_MEMORY || resource->consumption ||
        !instance->host->load[demand->resource].reporter)
        return 0;
    size_t ceiling = resource_index(resources, resources_find_exact(resources, resource->ceiling));
    struct offer offer = instance_offer(instance, ceiling, VIEW_IDLE);
    if (offer.source == OFFER_NONE || demand->value.number <= offer.value.number)
        return 0;
    return refuse_demand(match, instance, demand->resource, ceiling, &offer);
}

int suitability_view(const struct match *match, const struct instance *instance,
                     const struct resource *resource)
{
    /* The memory that running jobs use comes back with their share of the pool. */
    bool comes_back = resource->is_pooled && match->stretch.from > match->stretch.now &&
                      supplies_find(&instance->host->supplies, RESOURCE_MEMORY_POOL)->used > 0;
    return (comes_back ? VIEW_IDLE : view_of(match)) | VIEW_NO_SUPPLIES;
}

/* How much of a supply is left is for the caller to see, since that depends on the slots. */
static int check_demand(const struct match *match, const struct instance *instance,
                        const struct resource_value *demand)
{
    const struct resource *resource = resource_at(instance, demand->resource);
    if (resource->is_brokered || (resource->consumption && demand->value.number == 0))
        return 0;
    int view = suitability_view(match, instance, resource);
    struct offer offer = instance_offer(instance, demand->resource, view);
    bool is_met;
    if (offer.source != OFFER_NONE)
        is_met = resource_satisfies(resource, &demand->value, &offer.value);
    else if (resource->is_pooled || instance_has_supply(instance, demand->resource))
        is_met = true;
    else if (resource->type == RESOURCE_BOOL && demand->value.number == 0)
        is_met = resource->relation == RELATION_EQUAL;
    else /* nothing rules out a value that varies, or that an absent host has yet to report */
        is_met = match->when_idle && (offer.varies || !instance->host->up);
    if (!is_met)
        return refuse_demand(match, instance, demand->resource, demand->resource, &offer);
    return match->when_idle ? check_ceiling(match, instance, demand) : 0;
}

static int check_formula(const struct match *match, const struct instance *instance,
                         const struct formula *formula, const char *whose)
{
    struct vantage vantage = { .instance = instance,
                               .local = match->need->local,
                               .view = view_of(match) };
    double truth = formula_evaluate(formula, vantage_source(&vantage));
    if (truth < 0 || truth > 0 || (match->when_idle && vantage.varied && isnan(truth)))
        return 0;
    int wait = vantage.varied ? WAIT_FOR_ANYTHING : WAIT_FOR_LOAD | WAIT_FOR_SETUP;
    if (!match->obstacles)
        return wait;
    char *term;
    char *values;
    formula_explain(formula, &vantage.source, &term, &values);
    match_refuse(match, wait, instance, values, "%s term \"%s\" is not true", whose, term);
    free(term);
    return wait;
}

static int check_pool_is_known(const struct match *match, const struct instance *instance)
{
    if (match->when_idle || instance->host->has_own_pool)
        return 0;
    ARRAY_EACH(claim, &match->need->claims)
        if (claim->index == RESOURCE_MEMORY_POOL &&
            isinf(supplies_find(&instance->host->supplies, RESOURCE_MEMORY_POOL)->capacity))
            return match_refuse(
                match, WAIT_FOR_LOAD | WAIT_FOR_SETUP, instance, NULL,
                "the job needs memory, and no sensor has reported the host's mem_total");
    return 0;
}

static int check_requests(const struct match *match, const struct instance *instance)
{
    const struct need *need = match->need;
    int wait = check_pool_is_known(match, instance);
    for (size_t i = 0; !wait && i < need->hard.count; i++)
        wait = check_demand(match, instance, &need->hard.items[i]);
    for (size_t i = 0; !wait && i < need->selections.count; i++)
        wait = check_formula(match, instance, need->selections.items[i], "the -select");
    return wait;
}

int suitability_check(const struct match *match, const struct instance *instance,
                      const struct pe *pe)
{
    const struct queue_names *masters = &match->need->master_queues;
    if (!queue_names_include(&match->need->hard_queues, instance) &&
        !(masters->count && queue_names_include(masters, instance)))
        return WAIT_FOR_SETUP;
    int wait = check_access(match, instance, &instance->rules->access, "queue");
    if (!wait)
        wait = check_access(match, instance, &instance->host->access, "host");
    if (!wait)
        wait = check_access(match, instance, &match->cluster->whole.access, "cluster");
    if (!wait)
        wait = check_kind(match, instance, pe);
    if (!wait)
        wait = check_forced(match, instance);
    if (!wait)
        wait = check_state(match, instance);
    if (!wait)
        wait = check_requests(match, instance);
    if (!wait && instance->rules->select)
        wait = check_formula(match, instance, instance->rules->select, "the queue's select");
    return wait;
}

static bool offers(const struct instance *instance, const struct resource_value *demand)
{
    const struct resource *resource = resource_at(instance, demand->resource);
    struct offer offer = instance_offer(instance, demand->resource, 0);
    if (offer.source == OFFER_NONE && resource->is_pooled)
        offer = instance_offer(instance, RESOURCE_MEMORY_POOL, 0);
    return offer.source != OFFER_NONE && resource_satisfies(resource, &demand->value, &offer.value);
}

int64_t suitability_soft_misses(const struct need *need, const struct instance *instance)
{
    int64_t misses = !queue_names_include(&need->soft_queues, instance);
    ARRAY_EACH(demand, &need->soft)
        misses += !offers(instance, demand);
    return misses;
}

static bool admits_any(const struct texts *users, const struct instance *instance)
{
    const struct cluster *cluster = instance->host->cluster;
    bool admitted = users->count == 0;
    for (size_t i = 0; !admitted && i < users->count; i++) {
        struct texts sets = { 0 };
        membership_sets(&cluster->membership, &(struct owner){ .name = users->items[i] }, &sets);
        admitted = access_admits_user(&instance->rules->access, &sets) &&
                   access_admits_user(&instance->host->access, &sets) &&
                   access_admits_user(&cluster->whole.access, &sets);
        texts_clear(&sets);
    }
    return admitted;
}

bool suitability_selects(const struct need *filter, const struct instance *instance)
{
    bool selected = !filter->request.pe;
    ARRAY_EACH(pe, &instance->rules->pes)
        selected = selected || pattern_matches(filter->request.pe, (*pe)->name, MATCH_CASE);
    ARRAY_EACH(demand, &filter->hard)
        selected = selected && (resource_at(instance, demand->resource)->is_brokered ||
                                offers(instance, demand));
    struct match match = { .cluster = instance->host->cluster, .need = filter };
    ARRAY_EACH(formula, &filter->selections)
        selected = selected && check_formula(&match, instance, *formula, "") == 0;
    return selected && queue_names_include(&filter->hard_queues, instance) &&
           admits_any(&filter->request.users, instance);
}

void suitability_order(const struct need *need, const struct instance *instance,
                       double values[REQUEST_MAX_ORDER])
{
    for (size_t i = 0; i < need->order.count && i < REQUEST_MAX_ORDER; i++) {
        struct vantage vantage = { .instance = instance, .view = VIEW_ADJUSTED };
        double value = formula_evaluate(need->order.items[i], vantage_source(&vantage));
        values[i] = isnan(value) ? INFINITY : value;
    }
}
