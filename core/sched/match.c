#include "sched/match.h"

#include <stdarg.h>
#include <stdio.h>

#include "model/offer.h"
#include "model/pattern.h"
#include "sched/attempt.h"
#include "sched/shortage.h"
#include "sched/shortlist.h"
#include "sched/taking.h"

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

static void grant(const struct attempt *attempt, struct allocation *allocation)
{
    allocation->pe = attempt->pe ? xstrdup(attempt->pe->name) : NULL;
    allocation->reservation = attempt->match->need->reservation;
    allocation->duration = attempt_stretch(attempt, attempt->candidates.items->instance).duration;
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
    shortlist_gather(&attempt);
    bool has_first = shortlist_choose_first(&attempt);
    if (has_first)
        taking_run(&attempt);
    taking_forget(&attempt);
    if (has_first && attempt.taken >= needed && match->allocation)
        grant(&attempt, match->allocation);
    else if (attempt.taken < needed && has_first && match->obstacles)
        shortage_explain(&attempt, needed);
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
