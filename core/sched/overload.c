#include "sched/overload.h"

static int compare_ages(const void *a, const void *b)
{
    return compare_integers(&(*(struct tenant *const *)a)->id, &(*(struct tenant *const *)b)->id);
}

/* While a host is away, nothing is known about its load. */
static bool may_resume(const struct tenant *tenant)
{
    ARRAY_EACH(lodging, &tenant->lodgings) {
        const struct instance *instance = lodging->instance;
        if ((instance->closures & QUEUE_SUSPEND_ALARM) ||
            (instance->rules->suspend_thresholds.count && !instance->host->up))
            return false;
    }
    return tenant->causes & TASK_OVERLOADED;
}

/* Oldest first. */
static struct tenants choose(const struct ward *ward, const struct instance *instance,
                             bool (*qualifies)(const struct tenant *))
{
    struct tenants chosen = { 0 };
    ARRAY_EACH(tenant, &ward->tenants)
        if (tenant_lodges_in(*tenant, instance) && qualifies(*tenant))
            *ARRAY_PUSH(&chosen) = *tenant;
    ARRAY_SORT(&chosen, compare_ages);
    return chosen;
}

/* A restart forgets when the last step was. If there has been one, a whole interval starts anew. */
static bool is_due(const struct ward *ward, struct instance *instance, int64_t now)
{
    if (instance->last_overload_step > now)
        instance->last_overload_step = now;
    ARRAY_EACH(tenant, &ward->tenants)
        if (!instance->last_overload_step && (*(*tenant)->flags & TASK_OVERLOADED) &&
            tenant_lodges_in(*tenant, instance))
            instance->last_overload_step = now;
    double seconds = (double)(now - instance->last_overload_step) / MS_PER_SECOND;
    return !instance->last_overload_step || seconds >= instance->rules->suspend_seconds;
}

void overload_step(const struct ward *ward, struct instance *instance, int64_t now)
{
    if (!instance->rules->suspend_thresholds.count || !is_due(ward, instance, now))
        return;
    bool suspends = instance->closures & QUEUE_SUSPEND_ALARM;
    struct tenants chosen = choose(ward, instance, suspends ? tenant_runs : may_resume);
    for (size_t i = 0; i < chosen.count && (int64_t)i < instance->rules->nsuspend; i++) {
        if (suspends)
            chosen.items[chosen.count - 1 - i]->causes |= TASK_OVERLOADED;
        else
            chosen.items[i]->causes &= ~TASK_OVERLOADED;
        instance->last_overload_step = now;
    }
    ARRAY_CLEAR(&chosen);
}
