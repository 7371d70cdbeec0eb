#include "model/closure.h"

#include <inttypes.h>

#include "model/offer.h"
#include "model/subordination.h"

bool closure_is_possible(const struct instance *instance)
{
    return instance->subordination || instance->rules->calendar ||
           instance->rules->suspend_thresholds.count;
}

/* A missing value reaches none: a broken sensor is no reason to stop jobs. */
static const struct resource_value *reached_threshold(const struct instance *instance)
{
    ARRAY_EACH(threshold, &instance->rules->suspend_thresholds) {
        struct offer offer = instance_offer(instance, threshold->resource, 0);
        if (offer.source != OFFER_NONE &&
            offer_reaches(&instance->host->cluster->resources, &offer, threshold))
            return threshold;
    }
    return NULL;
}

int64_t closure_flags(const struct instance *instance)
{
    const struct calendar *calendar = instance->rules->calendar;
    int64_t flags = 0;
    if (calendar && calendar->duty == DUTY_OFF)
        flags |= QUEUE_CALENDAR_OFF;
    if (calendar && calendar->duty == DUTY_SUSPENDED)
        flags |= QUEUE_CALENDAR_SUSPENDED;
    if (instance_busy_superior(instance))
        flags |= QUEUE_SUBORDINATED;
    if (reached_threshold(instance))
        flags |= QUEUE_SUSPEND_ALARM;
    return flags;
}

static char *describe_threshold(const struct instance *instance)
{
    const struct resource_value *threshold = reached_threshold(instance);
    const struct resource *resource =
        &instance->host->cluster->resources.items[threshold->resource];
    struct offer offer = instance_offer(instance, threshold->resource, 0);
    char *offered = offer_describe(resource, &offer);
    char *limit = resource_format(resource, &threshold->value);
    char *text = xformat("%s, and the suspend threshold is %s", offered, limit);
    free(offered);
    free(limit);
    return text;
}

static char *describe_superior(const struct superior *superior)
{
    return xformat("%s uses %" PRId64 " of its slots, and the threshold is %" PRId64,
                   superior->instance->queue->name, instance_used(superior->instance),
                   superior->threshold);
}

char *closure_reason(const struct instance *instance, int64_t flag)
{
    if (!(closure_flags(instance) & flag))
        return NULL;
    if (flag == QUEUE_SUSPEND_ALARM)
        return describe_threshold(instance);
    if (flag == QUEUE_SUBORDINATED)
        return describe_superior(instance_busy_superior(instance));
    return calendar_describe_opening(instance->rules->calendar);
}
