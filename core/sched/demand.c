#include "sched/demand.h"

#include <sys/param.h>

/* A start on paper adds nothing to a host's load. */
#define LONG_AGO (INT64_MIN / 2)

enum {
    /* A trial looks at every queue instance. */
    MAX_INSTANCES_TRIED = 200000,
    FEWEST_TRIALS = 20
};

struct newcomers {
    ARRAY_MEMBERS(struct standby *);
};

struct survey_of_demand {
    struct cluster *cluster;
    struct standby **by_host; /* by the index of a host; NULL for most */
    ARRAY_OF(struct allocation) placed;
    demand_count_tasks *count_tasks;
    size_t trials_left;
    struct standbys *standbys;
};

static struct standby **standby_of(const struct survey_of_demand *survey, const struct host *host)
{
    return &survey->by_host[host - survey->cluster->hosts.items];
}

static struct standby *standby_of_grant(const struct survey_of_demand *survey,
                                        const struct grant *grant)
{
    return *standby_of(survey, cluster_find_host(survey->cluster, grant->host));
}

static void rank_by_need_to_start(void *context, const struct instance *instance,
                                  struct drover_rank *rank)
{
    const struct survey_of_demand *survey = context;
    const struct standby *standby = *standby_of(survey, instance->host);
    rank->first =
        standby && standby->may_start ? (double)(standby - survey->standbys->items) + 1 : 0;
}

static bool needs_room(const struct standby *standby)
{
    return standby && standby->may_start && standby->fleet && !standby->is_wanted;
}

static void raise_those_with_room(const struct survey_of_demand *survey)
{
    ARRAY_EACH(standby, survey->standbys)
        if (standby->may_start)
            standby->host->up = !needs_room(standby) || standby->fleet->room > 0;
}

/* The hosts that would have to be started for an allocation. The caller clears the list. */
static struct newcomers list_newcomers(const struct survey_of_demand *survey,
                                       const struct allocation *allocation)
{
    struct newcomers newcomers = { 0 };
    struct integers firsts = allocation_first_grants(allocation);
    ARRAY_EACH(first, &firsts) {
        struct standby *standby = standby_of_grant(survey, &allocation->grants.items[*first]);
        if (needs_room(standby))
            *ARRAY_PUSH(&newcomers) = standby;
    }
    ARRAY_CLEAR(&firsts);
    return newcomers;
}

/* A fleet that has no room for all its newcomers is left with only as many of them as fit. */
static bool lower_excess(const struct survey_of_demand *survey, const struct newcomers *newcomers)
{
    ARRAY_EACH(each, newcomers)
        (*each)->fleet->asked = 0;
    struct fleet *crowded = NULL;
    ARRAY_EACH(each, newcomers)
        if (++(*each)->fleet->asked > (*each)->fleet->room)
            crowded = (*each)->fleet;
    if (!crowded)
        return false;
    ARRAY_EACH(standby, survey->standbys)
        if (standby->fleet == crowded && needs_room(standby))
            standby->host->up = false;
    int64_t left = crowded->room;
    ARRAY_EACH(each, newcomers)
        if ((*each)->fleet == crowded)
            (*each)->host->up = left-- > 0;
    return true;
}

static bool match_within_limits(struct survey_of_demand *survey, const struct bucket *bucket,
                                struct allocation *allocation)
{
    raise_those_with_room(survey);
    for (;;) {
        struct match match = { .cluster = survey->cluster,
                               .is_exhaustive = true, /* hosts are up only on paper */
                               .need = &bucket->shape->need,
                               .owner = &bucket->claimant->owner,
                               .quota_use = QUOTA_USE_PRESENT,
                               .rank = rank_by_need_to_start,
                               .rank_context = survey,
                               .allocation = allocation };
        if (match_run(&match) != 0)
            return false;
        struct newcomers newcomers = list_newcomers(survey, allocation);
        bool is_too_wide = lower_excess(survey, &newcomers);
        ARRAY_CLEAR(&newcomers);
        if (!is_too_wide)
            return true;
        record_clear(&allocation_schema, allocation);
    }
}

static bool place_task(struct survey_of_demand *survey, const struct bucket *bucket)
{
    if (survey->trials_left == 0)
        return false;
    survey->trials_left--;
    struct allocation allocation = { 0 };
    if (!match_within_limits(survey, bucket, &allocation))
        return false;
    ARRAY_EACH(grant, &allocation.grants) {
        struct standby *standby = standby_of_grant(survey, grant);
        if (needs_room(standby))
            standby->fleet->room--;
        if (standby)
            standby->is_wanted = true;
    }
    cluster_charge(survey->cluster, &allocation, LONG_AGO);
    *ARRAY_PUSH(&survey->placed) = allocation;
    return true;
}

static void place_bucket(struct survey_of_demand *survey, const struct bucket *bucket)
{
    for (struct lineup_node *node = lineup_first(&bucket->ready); node;
         node = lineup_next(&bucket->ready, node, INT64_MAX))
        for (int64_t left = survey->count_tasks(CONTAINER_OF(node, struct drover_job, node));
             left > 0; left--)
            if (!place_task(survey, bucket))
                return;
}

/*
 * Only a job that has a place learns whether there are licences for it. So hosts are started for
 * one such task at a time, and for none once they are known to be short.
 */
static void place_shape(struct survey_of_demand *survey, const struct shape *shape)
{
    for (size_t i = shape->seats.count; i-- > 0 && survey->trials_left > 0;) {
        const struct bucket *bucket = shape->seats.items[i].bucket;
        if (!shape->need.licenses)
            place_bucket(survey, bucket);
        else if ((shape->wait & WAIT_FOR_GRANT) || place_task(survey, bucket))
            return;
    }
}

/* Jobs of a reservation have their places already. */
static void place_backlog(struct survey_of_demand *survey, const struct backlog *backlog)
{
    for (size_t wait = 0; wait < LENGTH_OF(backlog->by_wait); wait++) {
        const struct shape *shape;
        LIST_FOREACH(shape, &backlog->by_wait[wait], in_state) {
            if (survey->trials_left == 0)
                return;
            if (!shape->need.reservation)
                place_shape(survey, shape);
        }
    }
}

void demand_survey(struct backlog *backlog, struct standbys *standbys,
                   demand_count_tasks *count_tasks)
{
    struct cluster *cluster = backlog->cluster;
    struct survey_of_demand survey = {
        .cluster = cluster,
        .by_host = xalloc(cluster->hosts.count * sizeof(struct standby *)),
        .count_tasks = count_tasks,
        .trials_left = MAX(MAX_INSTANCES_TRIED / (cluster->instances.count + 1), FEWEST_TRIALS),
        .standbys = standbys,
    };
    ARRAY_EACH(standby, standbys)
        *standby_of(&survey, standby->host) = standby;
    place_backlog(&survey, backlog);
    ARRAY_EACH(allocation, &survey.placed)
        cluster_release(cluster, allocation, LONG_AGO);
    records_clear(&allocation_schema, &survey.placed);
    ARRAY_EACH(standby, standbys)
        standby->host->up = standby->host->up && !standby->may_start;
    free(survey.by_host);
}
