#include "sched/quota_check.h"

struct quota_reach quota_check_reach(const struct match *match, const struct pe *pe)
{
    /* Reserved slots are a promise, which no quota breaks. */
    if (!match->owner || match->need->reservation)
        return (struct quota_reach){ 0 };
    return quota_reach_create(match->cluster,
                              (struct quota_holder){ match->owner->name, &match->need->user_sets,
                                                     match->need->project, pe ? pe->name : NULL });
}

static int wait_for_limit(const struct quota_meter *meter, const struct instance *instance)
{
    return WAIT_FOR_SETUP | (quota_limit_varies(&meter->limit, instance->host) ? WAIT_FOR_LOAD : 0);
}

int quota_check_requests(const struct match *match, struct quota_reach *reach,
                         const struct instance *instance)
{
    const struct quota_meters *meters = quota_reach_meters(reach, instance);
    ARRAY_EACH(each, meters) {
        const struct quota_meter *meter = *each;
        const struct value *asked = resource_values_get(&match->need->hard, meter->limit.resource);
        if (meter->counts || !asked)
            continue;
        const struct resource *resource = &match->cluster->resources.items[meter->limit.resource];
        struct value allowed = quota_limit_on(&meter->limit, instance->host);
        if (!resource_satisfies(resource, asked, &allowed))
            return match_refuse(
                match, wait_for_limit(meter, instance), instance, NULL,
                "rule %s of resource quota set \"%s\" allows only %s=%s, not %s",
                meter->quota->label, meter->quota->set, resource->name, meter->text->value,
                text_or(settings_get(&match->need->request.hard, resource->name), ""));
    }
    return 0;
}

static void tell(const struct match *match, const struct instance *instance,
                 const struct quota_counter *counter, bool is_booked)
{
    const struct supply *supply = &counter->supply;
    const struct quota *quota = counter->meter->quota;
    const struct resource *resource =
        &match->cluster->resources.items[quota->set ? supply->resource : RESOURCE_SLOTS];
    char *detail = xformat("%s of %s in use%s", resource_format_amount(resource, supply->used).text,
                           resource_format_amount(resource, supply->capacity).text,
                           is_booked ? ", and more is reserved" : "");
    if (quota->set)
        match_refuse(match, 0, instance, detail, "rule %s of resource quota set \"%s\" limits %s",
                     quota->label, quota->set, resource->name);
    else
        match_refuse(match, 0, instance, detail, "maxujobs limits each user's running jobs");
}

int quota_check_refuse(const struct match *match, const struct instance *instance,
                       const struct supply *supply, bool is_booked)
{
    const struct quota_counter *counter = CONTAINER_OF(supply, struct quota_counter, supply);
    int wait = wait_for_limit(counter->meter, instance);
    if (match->obstacles)
        tell(match, instance, counter, is_booked);
    if (is_booked)
        return wait | WAIT_FOR_SLOTS | WAIT_FOR_PLAN;
    if (supply->used == 0)
        return wait;
    struct quota_marks *marks = match->quota_marks;
    if (!marks)
        return wait | WAIT_FOR_SLOTS;
    if (marks->count == 0 || marks->items[marks->count - 1].supply != supply)
        *ARRAY_PUSH(marks) = (struct quota_mark){ supply, supply->used };
    return wait;
}
