#include "sched/tenancy.h"

void wards_add(struct wards *wards, struct ward *ward)
{
    if (!ward->is_listed)
        *ARRAY_PUSH(wards) = ward;
    ward->is_listed = true;
}

bool tenant_wants_to_run(const struct tenant *tenant)
{
    if ((*tenant->flags & (TASK_SUSPENDED | TASK_DELETING | TASK_REQUEUING)) ||
        (tenant->causes & ~TASK_DISPLACED))
        return false;
    ARRAY_EACH(lodging, &tenant->lodgings)
        if (lodging->instance->flags & QUEUE_SUSPENDED)
            return false;
    return true;
}

bool tenant_runs(const struct tenant *tenant)
{
    return !tenant->causes && tenant_wants_to_run(tenant);
}

bool tenant_lodges_in(const struct tenant *tenant, const struct instance *instance)
{
    ARRAY_EACH(lodging, &tenant->lodgings)
        if (lodging->instance == instance)
            return true;
    return false;
}

void tenant_count(struct tenant *tenant, const struct ward *ward, bool runs)
{
    ARRAY_EACH(lodging, &tenant->lodgings) {
        if (lodging->is_counted == runs || (ward && lodging->ward != ward))
            continue;
        lodging->is_counted = runs;
        if (lodging->instance->subordination)
            lodging->instance->subordination->running += runs ? lodging->slots : -lodging->slots;
    }
}
