#include "sched/match.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/param.h>

#include "model/offer.h"
#include "model/pattern.h"
#include "model/subordination.h"
#include "sched/assigner.h"
#include "sched/quota_check.h"
#include "sched/reserved.h"
#include "sched/sensed.h"
#include "sched/suitability.h"

enum {
    SUPPLY_LEVELS = LEVEL_PE + 1
};

/* An instance that would take some of the job. */
struct candidate {
    const struct instance *instance;
    bool is_for_script_only; /* -masterq names it, and -q does not */
    int64_t soft_misses;
    int64_t shortfall; /* on one host: how many slots of the range it lacks */
    double order[REQUEST_MAX_ORDER];
    struct drover_rank rank;
    int64_t taken; /* slots */
};

/* An attempt in one parallel environment, or in none. */
struct attempt {
    const struct match *match;
    const struct reservation *reservation; /* the job's, or NULL */
    struct pe *pe;
    struct spread spread;
    struct quota_reach *quotas; /* NULL if none binds the job */
    ARRAY_OF(struct candidate) candidates;
    struct map hosts_used;
    int64_t taken;
    int wait; /* why instances were refused, or gave no more */
};

int match_refuse(const struct match *match, int wait, const struct instance *instance, char *detail,
                 const char *format, ...)
{
    if (match->obstacles) {
        char reason[DROVER_ERROR_MAX];
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(reason, sizeof reason, format, arguments);
        va_end(arguments);
        obstacles_add(match->obstacles, instance, reason, detail);
    }
    free(detail);
    return wait;
}

static enum allocation_rule rule_of(const struct attempt *attempt)
{
    return attempt->spread.rule;
}

/* A job cannot outlast its reservation, nor on one host the limit of its queue. */
static struct stretch stretch_in(const struct attempt *attempt, const struct instance *instance)
{
    struct stretch stretch = attempt->match->stretch;
    if (attempt->match->is_reservation)
        return stretch;
    if (attempt->reservation)
        stretch.duration =
            MIN(stretch.duration, MAX(attempt->reservation->record.end_time - stretch.from, 1));
    double limit = instance->rules->limits[RESOURCE_H_RT] * MS_PER_SECOND;
    if (rule_of(attempt) == RULE_ONE_HOST && limit < (double)stretch.duration)
        stretch.duration = MAX((int64_t)limit, 1);
    return stretch;
}

static double left_in(const struct attempt *attempt, const struct instance *instance,
                      const struct supply *supply, bool ignores_bookings)
{
    const struct match *match = attempt->match;
    struct stretch stretch = stretch_in(attempt, instance);
    double left = supply->capacity - supply->pending;
    if (match->when_idle)
        return left;
    if (supply->level == LEVEL_QUOTA && match->quota_use != QUOTA_USE_PLANNED)
        return left - (match->quota_use == QUOTA_USE_PRESENT ? supply->used : 0);
    if (ignores_bookings || match->ignores_bookings || !stretch.duration)
        return left - timeline_running(supply, &stretch);
    return left - timeline_peak(supply, &stretch);
}

/* The part of a supply that the job's reservation has for it; NULL if it draws on the whole. */
static const struct supply *part_of(const struct attempt *attempt, const struct supply *supply)
{
    return attempt->reservation ? reserved_supply(attempt->reservation, supply) : NULL;
}

static double left_of(const struct attempt *attempt, const struct instance *instance,
                      const struct supply *supply, bool ignores_bookings)
{
    const struct supply *part = part_of(attempt, supply);
    if (!part)
        return left_in(attempt, instance, supply, ignores_bookings);
    /* Other jobs may have overstayed in what is reserved. */
    const struct match *match = attempt->match;
    bool is_now = !match->when_idle && match->stretch.from <= match->stretch.now;
    double vacant = supply->capacity - (is_now ? supply->used : 0);
    return MIN(left_in(attempt, instance, part, ignores_bookings), vacant) - supply->pending;
}

/* The supplies that slots in an instance draw from. */
static void list_supplies(const struct attempt *attempt, const struct instance *instance,
                          struct supplies levels[SUPPLY_LEVELS])
{
    levels[LEVEL_GLOBAL] = attempt->match->cluster->whole.supplies;
    levels[LEVEL_HOST] = instance->host->supplies;
    if (!attempt->match->need->wants_pieces)
        levels[LEVEL_HOST].count -= instance->host->inventory.spare_supplies;
    levels[LEVEL_QUEUE] = instance->supplies;
    levels[LEVEL_PE] =
        attempt->pe ? (struct supplies){ &attempt->pe->slots, 1 } : (struct supplies){ NULL, 0 };
}

static int64_t slots_from(const struct attempt *attempt, const struct instance *instance,
                          const struct supply *supply, const struct portion *portion)
{
    double each = claims_per_slot(&attempt->match->need->claims, supply);
    double once = claims_once(&attempt->match->need->claims, supply, portion);
    if (once == 0 && each == 0)
        return portion->slots;
    return amount_slots(left_of(attempt, instance, supply, false), once, each, portion->slots);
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
        int64_t slots = slots_from(attempt, instance, supply, &portion);
        if (slots < portion.slots)
            *tightest = supply;
        portion.slots = slots;
    }
    return portion.slots;
}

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

/* How many of a portion's slots an instance has room for. If not all, `*tightest` is to blame. */
static int64_t room_for(const struct attempt *attempt, const struct instance *instance,
                        struct portion portion, const struct supply **tightest)
{
    struct supplies levels[SUPPLY_LEVELS];
    list_supplies(attempt, instance, levels);
    if (attempt->quotas)
        portion.slots = room_in_quotas(attempt, instance, portion, tightest);
    for (size_t level = SUPPLY_LEVELS; level-- > 0;) {
        ARRAY_EACH(supply, &levels[level]) {
            int64_t slots = slots_from(attempt, instance, supply, &portion);
            if (slots < portion.slots)
                *tightest = supply;
            portion.slots = slots;
        }
    }
    return portion.slots;
}

static char *describe_amount(const struct resource *resource, double amount)
{
    if (resource->type == RESOURCE_INT || resource->type == RESOURCE_DOUBLE)
        return xformat("%.10g", MAX(amount, 0));
    return resource_format(resource, &(struct value){ .number = MAX(amount, 0) });
}

static int refuse_quota(const struct attempt *attempt, const struct instance *instance,
                        const struct supply *supply)
{
    bool is_booked =
        left_of(attempt, instance, supply, false) < left_of(attempt, instance, supply, true);
    return quota_check_refuse(attempt->match, instance, supply, is_booked);
}

static int refuse_supply(const struct attempt *attempt, const struct instance *instance,
                         const struct supply *supply, const struct portion *portion)
{
    static const char *const holders[] = { [LEVEL_GLOBAL] = "the cluster",
                                           [LEVEL_HOST] = "the host",
                                           [LEVEL_QUEUE] = "the queue",
                                           [LEVEL_PE] = "the parallel environment" };
    const struct match *match = attempt->match;
    const struct resource *resource = &match->cluster->resources.items[supply->resource];
    double wanted = claims_draw(&match->need->claims, supply, portion);
    const struct supply *part = part_of(attempt, supply);
    double capacity = part ? MIN(part->capacity, supply->capacity) : supply->capacity;
    bool could_fit = amount_fits(wanted, capacity);
    double room = left_of(attempt, instance, supply, true);
    bool is_booked = amount_fits(wanted, room);
    int wait = could_fit ? WAIT_FOR_SLOTS | (is_booked ? WAIT_FOR_PLAN : 0) : WAIT_FOR_SETUP;
    const char *holder = holders[supply->level];
    if (!match->obstacles)
        return wait;
    struct label own = label_format("reservation %" PRId64, match->need->reservation);
    if (part && !amount_fits(wanted, left_in(attempt, instance, part, true)))
        holder = own.text;
    struct stretch stretch = stretch_in(attempt, instance);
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

/* The least that an instance has to take to be of any use. */
static struct portion least_portion(const struct attempt *attempt)
{
    enum allocation_rule rule = rule_of(attempt);
    struct portion portion = { 1, rule == RULE_ONE_HOST, true, true };
    if (rule == RULE_ONE_HOST)
        portion.slots = request_slots(&attempt->match->need->request);
    else if (rule == RULE_FIXED)
        portion.slots = attempt->spread.slots_per_host;
    return portion;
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
            left -= slots->capacity - left_of(attempt, instance, slots, ignores_bookings);
    }
    return (int64_t)MAX(left, 0);
}

/* Cuts `*slots` down to what slot-wise subordination allows. Returns why it had to, or 0. */
static int apply_slot_limits(const struct attempt *attempt, const struct instance *instance,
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
    int wait = apply_slot_limits(attempt, instance, &slots, &tightest);
    if (!tightest || !attempt->match->obstacles)
        return wait;
    return match_refuse(attempt->match, wait, instance,
                        xformat("%" PRId64 " of %" PRId64 " left", slots, tightest->slots),
                        "the job needs slots=%" PRId64
                        ", and the subordinate_list of %s leaves less",
                        needed, tightest->head->queue->name);
}

/* As sensed_limit, with what the attempt has taken so far. */
static int respect_sensors(const struct attempt *attempt, const struct instance *instance,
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

/* What the attempt has taken so far on the host that a portion is to join. */
static struct stay stay_before(const struct attempt *attempt, const struct instance *instance,
                               const struct portion *portion)
{
    struct stay stay = { .host = instance->host,
                         .is_first = portion->first_of_job,
                         .stretch = stretch_in(attempt, instance) };
    for (size_t i = 0; !portion->first_on_host && i < attempt->candidates.count; i++) {
        const struct candidate *other = &attempt->candidates.items[i];
        if (other->instance->host == instance->host) {
            stay.slots += other->taken;
            stay.is_first = stay.is_first || i == 0;
        }
    }
    return stay;
}

static int check_pieces(const struct attempt *attempt, const struct instance *instance,
                        const struct portion *portion)
{
    struct stay stay = stay_before(attempt, instance, portion);
    stay.slots += portion->slots;
    return assigner_check(attempt->match, instance, &stay);
}

static int check_room(const struct attempt *attempt, const struct instance *instance,
                      const struct portion *portion)
{
    struct portion sensed = *portion;
    int wait = respect_sensors(attempt, instance, &sensed);
    if (wait)
        return wait;
    const struct supply *tightest = NULL;
    room_for(attempt, instance, *portion, &tightest);
    if (tightest && tightest->level == LEVEL_QUOTA)
        return refuse_quota(attempt, instance, tightest);
    if (tightest)
        return refuse_supply(attempt, instance, tightest, portion);
    wait = instance->subordination ? check_slot_limits(attempt, instance, portion->slots) : 0;
    return wait || !attempt->match->need->wants_pieces ? wait
                                                       : check_pieces(attempt, instance, portion);
}

static int compare_reals(double a, double b)
{
    return (a > b) - (a < b);
}

static int compare_candidates(const void *a, const void *b)
{
    const struct candidate *left = a;
    const struct candidate *right = b;
    int order = compare_integers(&left->soft_misses, &right->soft_misses);
    if (!order)
        order = compare_integers(&left->shortfall, &right->shortfall);
    for (size_t i = 0; !order && i < REQUEST_MAX_ORDER; i++)
        order = compare_reals(left->order[i], right->order[i]);
    if (!order)
        order = compare_reals(left->rank.first, right->rank.first);
    if (!order)
        order = compare_reals(left->rank.second, right->rank.second);
    if (!order)
        order = compare_integers(&left->instance->rules->seq_no, &right->instance->rules->seq_no);
    return order ? order : (left->instance > right->instance) - (left->instance < right->instance);
}

static int64_t shortfall_in(const struct attempt *attempt, const struct instance *instance)
{
    const struct request *request = &attempt->match->need->request;
    if (rule_of(attempt) != RULE_ONE_HOST || request->min_slots == request->max_slots)
        return 0;
    const struct supply *tightest;
    struct portion all = { request->max_slots, true, true, true };
    return all.slots - room_for(attempt, instance, all, &tightest);
}

static void rate(const struct attempt *attempt, struct candidate *candidate)
{
    const struct match *match = attempt->match;
    candidate->shortfall = shortfall_in(attempt, candidate->instance);
    candidate->soft_misses = suitability_soft_misses(match->need, candidate->instance);
    suitability_order(match->need, candidate->instance, candidate->order);
    if (match->rank)
        match->rank(match->rank_context, candidate->instance, &candidate->rank);
    if (isnan(candidate->rank.first))
        candidate->rank.first = INFINITY;
    if (isnan(candidate->rank.second))
        candidate->rank.second = INFINITY;
}

static void swap(struct candidate *a, struct candidate *b)
{
    struct candidate kept = *a;
    *a = *b;
    *b = kept;
}

/* For one host it is enough that the best comes first. */
static void order_candidates(struct attempt *attempt)
{
    if (!attempt->match->allocation || attempt->candidates.count < 2)
        return;
    ARRAY_EACH(candidate, &attempt->candidates) {
        rate(attempt, candidate);
        if (compare_candidates(candidate, attempt->candidates.items) < 0)
            swap(candidate, attempt->candidates.items);
    }
    if (rule_of(attempt) != RULE_ONE_HOST)
        ARRAY_SORT(&attempt->candidates, compare_candidates);
}

static int check_master_queue(const struct match *match, const struct instance *instance)
{
    if (queue_names_include(&match->need->master_queues, instance))
        return 0;
    return match_refuse(match, WAIT_FOR_SETUP, instance, NULL,
                        "the job's script may run only in its -masterq");
}

static void gather_candidates(struct attempt *attempt)
{
    const struct match *match = attempt->match;
    struct portion least = least_portion(attempt);
    ARRAY_EACH(instance, &match->cluster->instances) {
        int refusal = suitability_check(match, instance, attempt->pe);
        if (!refusal && rule_of(attempt) == RULE_ONE_HOST)
            refusal = check_master_queue(match, instance);
        if (!refusal && attempt->quotas)
            refusal = quota_check_requests(match, attempt->quotas, instance);
        if (!refusal && match->cluster->reservations.count) {
            struct stretch stretch = stretch_in(attempt, instance);
            refusal = reserved_check_place(match, attempt->reservation, instance, &stretch);
        }
        if (!refusal)
            refusal = check_room(attempt, instance, &least);
        attempt->wait |= refusal;
        if (refusal)
            continue;
        *ARRAY_PUSH(&attempt->candidates) = (struct candidate){
            .instance = instance,
            .is_for_script_only = match->need->master_queues.count &&
                                  !queue_names_include(&match->need->hard_queues, instance),
        };
        if (!match->allocation && rule_of(attempt) == RULE_ONE_HOST)
            return;
    }
}

/* On each host a job gets only one queue that is above or below another, lest it stop itself. */
static void respect_subordination(struct attempt *attempt, const struct candidate *candidate,
                                  struct portion *portion)
{
    const struct slot_limit *tightest;
    attempt->wait |= apply_slot_limits(attempt, candidate->instance, &portion->slots, &tightest);
    if (portion->first_on_host || !portion->first_in_queue)
        return;
    ARRAY_EACH(other, &attempt->candidates)
        if (other->taken && other->instance->subordination &&
            other->instance->host == candidate->instance->host)
            portion->slots = 0;
}

/* Takes from `least` to `most` more slots from a candidate, or none. Returns how many. */
static int64_t take(struct attempt *attempt, struct candidate *candidate, int64_t least,
                    int64_t most)
{
    const struct instance *instance = candidate->instance;
    if (candidate->is_for_script_only && attempt->taken)
        return 0;
    bool is_one_of_many = candidate->is_for_script_only && rule_of(attempt) != RULE_ONE_HOST;
    struct portion portion = {
        .slots = is_one_of_many ? least : most,
        .first_of_job = attempt->taken == 0,
        .first_on_host = !map_get_text(&attempt->hosts_used, instance->host->name),
        .first_in_queue = candidate->taken == 0,
    };
    const struct supply *tightest = NULL;
    portion.slots = room_for(attempt, instance, portion, &tightest);
    if (tightest && tightest->level == LEVEL_QUOTA)
        attempt->wait |= refuse_quota(attempt, instance, tightest);
    else if (tightest && tightest->used > 0)
        attempt->wait |= WAIT_FOR_SLOTS;
    if (tightest && tightest->bookings > 0)
        attempt->wait |= WAIT_FOR_SLOTS | WAIT_FOR_PLAN;
    attempt->wait |= respect_sensors(attempt, instance, &portion);
    if (instance->subordination)
        respect_subordination(attempt, candidate, &portion);
    if (attempt->match->need->wants_pieces)
        attempt->wait |= assigner_limit(attempt->match, instance,
                                        stay_before(attempt, instance, &portion), &portion.slots);
    if (tightest && attempt->match->obstacles && !attempt->reservation)
        reserved_blame(attempt->match, instance, tightest, &attempt->match->stretch);
    if (portion.slots < least)
        return 0;
    struct supplies levels[SUPPLY_LEVELS];
    list_supplies(attempt, instance, levels);
    for (size_t level = 0; level < SUPPLY_LEVELS; level++)
        ARRAY_EACH(supply, &levels[level])
            supply->pending += claims_draw(&attempt->match->need->claims, supply, &portion);
    if (attempt->quotas)
        pend_on_quotas(attempt, instance, &portion);
    if (portion.first_on_host && rule_of(attempt) != RULE_ONE_HOST)
        map_put_text(&attempt->hosts_used, instance->host->name, instance->host);
    candidate->taken += portion.slots;
    attempt->taken += portion.slots;
    return portion.slots;
}

/* The script's own place must also have what is consumed once for the whole job. */
static bool choose_first(struct attempt *attempt)
{
    struct portion portion = least_portion(attempt);
    portion.first_of_job = true;
    ARRAY_EACH(candidate, &attempt->candidates) {
        int refusal = check_master_queue(attempt->match, candidate->instance);
        if (!refusal)
            refusal = check_room(attempt, candidate->instance, &portion);
        attempt->wait |= refusal;
        if (refusal)
            continue;
        for (; candidate > attempt->candidates.items; candidate--)
            swap(candidate, candidate - 1);
        return true;
    }
    return false;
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
    switch (rule_of(attempt)) {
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

static void grant(const struct attempt *attempt, struct allocation *allocation)
{
    allocation->pe = attempt->pe ? xstrdup(attempt->pe->name) : NULL;
    allocation->reservation = attempt->match->need->reservation;
    allocation->duration = stretch_in(attempt, attempt->candidates.items->instance).duration;
    if (attempt->match->owner && !attempt->reservation) {
        allocation->user = xstrdup(attempt->match->owner->name);
        allocation->group = xstrdup(attempt->match->owner->group);
        allocation->project = xstrdup(attempt->match->need->project);
    }
    ARRAY_EACH(item, &attempt->match->need->request.hard)
        settings_put(&allocation->requests, item->name, item->value);
    claims_write_down(&attempt->match->need->claims, &allocation->requests);
    ARRAY_EACH(candidate, &attempt->candidates)
        if (candidate->taken)
            *ARRAY_PUSH(&allocation->grants) = (struct grant){
                .queue = xstrdup(candidate->instance->queue->name),
                .host = xstrdup(candidate->instance->host->name),
                .slots = candidate->taken,
            };
}

/* Names the supply that ran out, if it is one that all hosts share. */
static void explain_shortfall(const struct attempt *attempt, int64_t needed)
{
    const struct supply *tightest = NULL;
    const struct instance *instance = attempt->candidates.items->instance;
    struct supplies levels[SUPPLY_LEVELS];
    struct portion all = { needed, true, true, true };
    list_supplies(attempt, instance, levels);
    for (size_t level = LEVEL_GLOBAL; level < SUPPLY_LEVELS; level += LEVEL_PE)
        ARRAY_EACH(supply, &levels[level])
            if (slots_from(attempt, instance, supply, &all) < needed)
                tightest = supply;
    if (tightest)
        refuse_supply(attempt, instance, tightest, &all);
    else
        match_refuse(attempt->match, 0, NULL, NULL,
                     "under the allocation rule of %s, the suitable queues offer %" PRId64
                     " slots together, not %" PRId64,
                     attempt->pe ? attempt->pe->name : "", attempt->taken, needed);
}

static void forget_pending(const struct attempt *attempt)
{
    ARRAY_EACH(candidate, &attempt->candidates) {
        struct supplies levels[SUPPLY_LEVELS];
        list_supplies(attempt, candidate->instance, levels);
        if (candidate->taken && attempt->quotas)
            pend_on_quotas(attempt, candidate->instance, NULL);
        for (size_t level = 0; candidate->taken && level < SUPPLY_LEVELS; level++)
            ARRAY_EACH(supply, &levels[level])
                supply->pending = 0;
    }
}

/* A count that falls into a gap, as 3 does with -pe smp 2,4, is given back for the next below. */
static void take_slots(struct attempt *attempt)
{
    const struct request *request = &attempt->match->need->request;
    take_up_to(attempt, attempt->pe ? request->max_slots : 1);
    for (int64_t fewer; (fewer = request_round_slots(request, attempt->taken)) < attempt->taken;) {
        forget_pending(attempt);
        ARRAY_EACH(candidate, &attempt->candidates)
            candidate->taken = 0;
        map_clear(&attempt->hosts_used);
        attempt->taken = 0;
        take_up_to(attempt, fewer);
    }
}

static int match_in(const struct match *match, struct pe *pe)
{
    if (pe && !access_admits_user(&pe->access, &match->need->user_sets))
        return match_refuse(match, WAIT_FOR_SETUP, NULL, NULL,
                            "the access lists of parallel environment %s keep the user out",
                            pe->name);
    struct attempt attempt = { .match = match, .pe = pe, .wait = WAIT_FOR_SETUP };
    if (pe)
        attempt.spread = match->need->request.spread ? match->need->spread : pe->spread;
    if (match->need->reservation) {
        attempt.reservation = cluster_find_reservation(match->cluster, match->need->reservation);
        int refusal = reserved_check_time(match, attempt.reservation);
        if (refusal)
            return refusal;
    }
    struct quota_reach quotas = quota_check_reach(match, pe);
    attempt.quotas = quotas.quotas.count ? &quotas : NULL;
    int64_t needed = request_slots(&match->need->request);
    gather_candidates(&attempt);
    order_candidates(&attempt);
    bool has_first = choose_first(&attempt);
    if (has_first)
        take_slots(&attempt);
    forget_pending(&attempt);
    if (has_first && attempt.taken >= needed && match->allocation)
        grant(&attempt, match->allocation);
    else if (attempt.taken < needed && has_first && match->obstacles)
        explain_shortfall(&attempt, needed);
    ARRAY_CLEAR(&attempt.candidates);
    map_clear(&attempt.hosts_used);
    quota_reach_clear(&quotas);
    if (attempt.taken < needed)
        return attempt.wait;
    return match->allocation ? assigner_complete(match) : 0;
}

int match_run(const struct match *match)
{
    if (match->need->fault)
        return match_refuse(match, WAIT_FOR_SETUP, NULL, NULL, "%s", match->need->fault);
    const char *wanted = match->need->request.pe;
    if (!wanted)
        return match_in(match, NULL);
    int wait = WAIT_FOR_SETUP;
    ARRAY_EACH(pe, &match->cluster->pes) {
        if (!pattern_matches(wanted, pe->name, MATCH_CASE))
            continue;
        int refusal = match_in(match, pe);
        if (!refusal)
            return 0;
        wait |= refusal;
    }
    return wait;
}

/* For a request that no instance was even considered for. */
static void explain_absence(const struct match *match)
{
    struct drover_error err;
    if (cluster_check_places(match->cluster, &match->need->request, &(struct request){ 0 }, &err) <
        0)
        match_refuse(match, 0, NULL, NULL, "the configuration has changed: %s", err.message);
    else
        match_refuse(match, 0, NULL, NULL,
                     "no queue or parallel environment that the job asks for is on any host");
}

int match_explain(const struct match *match, struct texts *reasons)
{
    if (!match_run(match))
        return 0;
    struct obstacles obstacles = { 0 };
    struct match again = *match;
    again.obstacles = &obstacles;
    int wait = match_run(&again);
    if (obstacles.count == 0)
        explain_absence(&again);
    obstacles_describe(&obstacles, match->cluster, reasons);
    obstacles_clear(&obstacles);
    return wait;
}
