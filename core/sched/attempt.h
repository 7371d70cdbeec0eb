/* The state of the matcher while it tries one request. Only the matcher's own files include this.
 */
#ifndef DROVER_SCHED_ATTEMPT_H
#define DROVER_SCHED_ATTEMPT_H

#include <sys/param.h>

#include "sched/assigner.h"
#include "sched/match.h"
#include "sched/quota_check.h"
#include "sched/reserved.h"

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

static inline enum allocation_rule attempt_rule(const struct attempt *attempt)
{
    return attempt->spread.rule;
}

/*
 * When the job would run in an instance. It cannot outlast its reservation, nor on one host the
 * limit of its queue.
 */
static inline struct stretch attempt_stretch(const struct attempt *attempt,
                                             const struct instance *instance)
{
    struct stretch stretch = attempt->match->stretch;
    if (attempt->match->is_reservation)
        return stretch;
    if (attempt->reservation)
        stretch.duration =
            MIN(stretch.duration, MAX(attempt->reservation->record.end_time - stretch.from, 1));
    double limit = instance->rules->limits[RESOURCE_H_RT] * MS_PER_SECOND;
    if (attempt_rule(attempt) == RULE_ONE_HOST && limit < (double)stretch.duration)
        stretch.duration = MAX((int64_t)limit, 1);
    return stretch;
}

/* The part of a supply that the job's reservation has for it; NULL if it draws on the whole. */
static inline const struct supply *attempt_part_of(const struct attempt *attempt,
                                                   const struct supply *supply)
{
    return attempt->reservation ? reserved_supply(attempt->reservation, supply) : NULL;
}

/* The supplies that slots in an instance draw from. */
static inline void attempt_supplies(const struct attempt *attempt, const struct instance *instance,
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

/* The least that an instance has to take to be of any use. */
struct portion attempt_least_portion(const struct attempt *attempt);

/* What the attempt has taken so far on the host that a portion is to join. */
struct stay attempt_stay(const struct attempt *attempt, const struct instance *instance,
                         const struct portion *portion);

#endif
