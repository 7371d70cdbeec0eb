#include "sched/match.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/param.h>

#include "model/pattern.h"

enum {
    MAX_REASONS = 20
};

/* An instance that would take some of the job. */
struct candidate {
    const struct instance *instance;
    int64_t room;
    int64_t soft_misses;
    double rank;
};

struct candidates {
    ARRAY_MEMBERS(struct candidate);
};

static void parse_demands(const struct resources *resources, const struct settings *items,
                          struct demands *demands)
{
    ARRAY_EACH(item, items) {
        const struct resource *resource;
        struct value value;
        struct drover_error ignored;
        if (request_parse_item(resources, item, &resource, &value, &ignored) == 0)
            *ARRAY_PUSH(demands) = (struct demand){
                .resource = (size_t)(resource - resources->items),
                .text = item->value,
                .value = value,
            };
    }
}

void need_init(struct need *need, const struct cluster *cluster, const struct request *request)
{
    *need = (struct need){ 0 };
    record_copy(&request_schema, &need->request, request);
    parse_demands(cluster->resources, &need->request.hard, &need->hard);
    parse_demands(cluster->resources, &need->request.soft, &need->soft);
}

static void clear_demands(struct demands *demands)
{
    ARRAY_EACH(demand, demands)
        free(demand->value.text);
    ARRAY_CLEAR(demands);
}

void need_clear(struct need *need)
{
    clear_demands(&need->hard);
    clear_demands(&need->soft);
    record_clear(&request_schema, &need->request);
}

/* Notes a reason if any are wanted, and returns `wait`. */
static PRINTF_LIKE(3) int refuse(const struct match *match, int wait, const char *format, ...)
{
    if (!match->reasons || match->reasons->count >= MAX_REASONS)
        return wait;
    char reason[DROVER_ERROR_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    if (!texts_contain(match->reasons, reason))
        texts_add(match->reasons, reason);
    return wait;
}

static int refuse_demand(const struct match *match, const struct instance *instance,
                         const struct demand *demand, size_t offered)
{
    struct offer offer = instance_offer(instance, offered);
    int wait =
        offer.source == OFFER_LOAD || offer.source == OFFER_NONE ? WAIT_FOR_LOAD : WAIT_FOR_SETUP;
    if (!match->reasons)
        return wait;
    const struct resource *resources = match->cluster->resources->items;
    const char *name = resources[demand->resource].name;
    if (offer.source == OFFER_NONE)
        return refuse(match, wait, "(-l %s=%s) cannot run in queue \"%s\" because it offers no %s",
                      name, demand->text, instance->name, name);
    char *value = resource_format(&resources[offered], &offer.value);
    refuse(match, wait, "(-l %s=%s) cannot run in queue \"%s\" because it offers only %s:%s=%s",
           name, demand->text, instance->name, offer_source_letters(offer.source),
           resources[offered].name, value);
    free(value);
    return wait;
}

static bool is_met(const struct match *match, const struct instance *instance,
                   const struct demand *demand, size_t offered)
{
    struct offer offer = instance_offer(instance, offered);
    const struct resource *resource = &match->cluster->resources->items[demand->resource];
    return offer.source != OFFER_NONE && resource_satisfies(resource, &demand->value, &offer.value);
}

static int check_demand(const struct match *match, const struct instance *instance,
                        const struct demand *demand)
{
    const struct resources *resources = match->cluster->resources;
    size_t offered = demand->resource;
    if (match->when_idle) {
        const char *ceiling = resources->items[offered].ceiling;
        if (ceiling)
            offered = (size_t)(resources_find(resources, ceiling) - resources->items);
        /* Nothing rules out a value that varies, or that an absent host has yet to report. */
        enum offer_source source = instance_offer(instance, offered).source;
        if (source == OFFER_LOAD || (source == OFFER_NONE && !instance->host->up))
            return 0;
    }
    return is_met(match, instance, demand, offered)
               ? 0
               : refuse_demand(match, instance, demand, offered);
}

static bool is_named(const struct texts *patterns, const struct instance *instance)
{
    return patterns->count == 0 ||
           patterns_match_instance(patterns, instance->queue->name, instance->host->name);
}

static int check_demands(const struct match *match, const struct instance *instance)
{
    ARRAY_EACH(demand, &match->need->hard) {
        int wait = check_demand(match, instance, demand);
        if (wait)
            return wait;
    }
    return 0;
}

static int check_state(const struct match *match, const struct instance *instance)
{
    int64_t flags = match->when_idle && !match->keeps_states ? 0 : instance_flags(instance);
    if (flags & QUEUE_UNKNOWN)
        return refuse(match, WAIT_FOR_SETUP,
                      "queue \"%s\" is unavailable: its execd is not running", instance->name);
    if (flags & QUEUE_ALARM)
        return refuse(match, WAIT_FOR_SETUP, "queue \"%s\" is in alarm: %s", instance->name,
                      instance->host->fault);
    if (flags)
        return refuse(match, WAIT_FOR_SETUP, "queue \"%s\" is %s", instance->name,
                      flags & QUEUE_DISABLED ? "disabled" : "suspended");
    return 0;
}

/* Compares the slots of an instance or a parallel environment with those that are needed. */
static int check_slots(const struct match *match, const char *kind, const char *name, int64_t slots,
                       int64_t used, int64_t needed)
{
    if (slots < needed)
        return refuse(match, WAIT_FOR_SETUP, "%s \"%s\" has %" PRId64 " slots, not %" PRId64, kind,
                      name, slots, needed);
    if (match->when_idle || slots - used >= needed)
        return 0;
    if (used >= slots)
        return refuse(match, WAIT_FOR_SLOTS, "%s \"%s\" is full", kind, name);
    return refuse(match, WAIT_FOR_SLOTS, "%s \"%s\" has %" PRId64 " free slots, not %" PRId64, kind,
                  name, slots - used, needed);
}

static bool offers_pe(const struct instance *instance, const struct pe *pe)
{
    ARRAY_EACH(offered, &instance->queue->pes)
        if (*offered == pe)
            return true;
    return false;
}

static int check_instance(const struct match *match, const struct instance *instance,
                          const struct pe *pe)
{
    const struct request *request = &match->need->request;
    if (!is_named(&request->hard_queues, instance))
        return WAIT_FOR_SETUP;
    if (pe && !offers_pe(instance, pe))
        return refuse(match, WAIT_FOR_SETUP, "queue \"%s\" does not offer \"%s\"", instance->name,
                      pe->name);
    int wait = check_state(match, instance);
    if (!wait)
        wait = check_demands(match, instance);
    if (!wait)
        wait = check_slots(match, "queue", instance->name, instance->slots, instance->used,
                           pe && pe->spans_hosts ? 1 : request_slots(request));
    return wait;
}

static struct candidate rate(const struct match *match, const struct instance *instance)
{
    struct candidate candidate = {
        .instance = instance,
        .room = instance->slots - (match->when_idle ? 0 : instance->used),
        .soft_misses = !is_named(&match->need->request.soft_queues, instance),
        .rank = match->rank ? match->rank(match->rank_context, instance->host) : 0,
    };
    ARRAY_EACH(demand, &match->need->soft)
        candidate.soft_misses += !is_met(match, instance, demand, demand->resource);
    return candidate;
}

static int compare_candidates(const void *a, const void *b)
{
    const struct candidate *left = a;
    const struct candidate *right = b;
    if (left->soft_misses != right->soft_misses)
        return compare_integers(&left->soft_misses, &right->soft_misses);
    if (left->rank > right->rank || left->rank < right->rank)
        return left->rank > right->rank ? -1 : 1;
    return left->instance < right->instance ? -1 : 1;
}

/* Takes up to `wanted` slots from the best candidates, or only from the very best. */
static void allocate(struct candidates *candidates, const struct pe *pe, int64_t wanted,
                     struct allocation *allocation)
{
    ARRAY_SORT(candidates, compare_candidates);
    allocation->pe = pe ? xstrdup(pe->name) : NULL;
    ARRAY_EACH(candidate, candidates) {
        int64_t slots = MIN(wanted, candidate->room);
        *ARRAY_PUSH(&allocation->grants) = (struct grant){
            .queue = xstrdup(candidate->instance->queue->name),
            .host = xstrdup(candidate->instance->host->name),
            .slots = slots,
        };
        wanted -= slots;
        if (wanted == 0 || !pe || !pe->spans_hosts)
            return;
    }
}

/* Tries one parallel environment, or a serial job if `pe` is NULL. */
static int match_in(const struct match *match, const struct pe *pe)
{
    const struct request *request = &match->need->request;
    int64_t needed = request_slots(request);
    struct candidates candidates = { 0 };
    int64_t room = 0;
    int wait = WAIT_FOR_SETUP;
    ARRAY_EACH(instance, &match->cluster->instances) {
        int refusal = check_instance(match, instance, pe);
        wait |= refusal;
        if (refusal)
            continue;
        struct candidate candidate = rate(match, instance);
        *ARRAY_PUSH(&candidates) = candidate;
        room += candidate.room;
    }

    if (room >= needed)
        wait = pe ? check_slots(match, "environment", pe->name, pe->slots, pe->used, needed) : 0;
    else if (room > 0)
        wait |= refuse(match, WAIT_FOR_SLOTS,
                       "the suitable queues offer %" PRId64 " slots together, not %" PRId64, room,
                       needed);
    if (!wait && match->allocation)
        allocate(&candidates, pe, pe ? MIN(request->max_slots, pe->slots - pe->used) : 1,
                 match->allocation);
    ARRAY_CLEAR(&candidates);
    return wait;
}

int match_run(const struct match *match)
{
    const char *wanted = match->need->request.pe;
    int wait = wanted ? WAIT_FOR_SETUP : match_in(match, NULL);
    ARRAY_EACH(pe, &match->cluster->pes) {
        if (!wait || !wanted || !pattern_matches(wanted, pe->name, MATCH_CASE))
            continue;
        int refusal = match_in(match, pe);
        wait = refusal ? wait | refusal : 0;
    }
    if (match->reasons && !wait)
        texts_clear(match->reasons);
    else if (match->reasons && match->reasons->count == 0)
        refuse(match, wait, "no queue that the job may use is on any host");
    return wait;
}

bool match_selects(const struct cluster *cluster, const struct need *need,
                   const struct instance *instance)
{
    bool has_pe = !need->request.pe;
    ARRAY_EACH(pe, &instance->queue->pes)
        has_pe = has_pe || pattern_matches(need->request.pe, (*pe)->name, MATCH_CASE);
    struct match match = { .cluster = cluster, .need = need };
    return has_pe && is_named(&need->request.hard_queues, instance) &&
           check_demands(&match, instance) == 0;
}
