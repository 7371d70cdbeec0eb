#include "sched/job_scope.h"

#include "model/pattern.h"
#include "sched/suitability.h"

const char *scope_name(const struct drover_config *config, size_t index)
{
    const struct scopes *scopes = &((const struct cluster *)config)->scopes;
    return index < scopes->count ? scopes->items[index].name : NULL;
}

static bool suits(const struct match *match, const struct instance *instance)
{
    const char *wanted = match->need->request.pe;
    if (!wanted)
        return !suitability_check(match, instance, NULL);
    ARRAY_EACH(pe, &instance->rules->pes)
        if (pattern_matches(wanted, (*pe)->name, MATCH_CASE) &&
            !suitability_check(match, instance, *pe))
            return true;
    return false;
}

static bool is_confined(const struct match *match, const struct share_scope *scope)
{
    ARRAY_EACH(instance, &match->cluster->instances)
        if (!scope_holds(scope, instance->queue->name, instance->host->name) &&
            suits(match, instance))
            return false;
    return true;
}

static size_t find_scope(struct cluster *cluster, const struct need *need)
{
    struct match match = { .cluster = cluster, .need = need, .when_idle = true };
    size_t index = 0;
    while (index < cluster->scopes.count && !is_confined(&match, &cluster->scopes.items[index]))
        index++;
    return index;
}

size_t job_scope(const struct drover_config *config, const struct drover_job *job)
{
    struct shape *shape = job->bucket->shape;
    if (!shape->knows_scope && !shape->need.fault)
        shape->scope = find_scope((struct cluster *)config, &shape->need);
    shape->knows_scope = true;
    return shape->scope;
}
