#include "sched/preemption.h"

#include <sys/param.h>

#include "model/closure.h"
#include "sched/overload.h"
#include "sched/slotwise.h"

struct preemption {
    struct backlog *backlog;
    struct cluster *cluster;
    struct ward *wards; /* one for each host */
    struct wards unsettled;
    bool has_rules;
};

static struct ward *ward_of(const struct preemption *preemption, const struct host *host)
{
    return &preemption->wards[host - preemption->cluster->hosts.items];
}

struct preemption *preemption_create(struct backlog *backlog)
{
    struct preemption *preemption = xalloc(sizeof *preemption);
    preemption->backlog = backlog;
    preemption->cluster = backlog->cluster;
    preemption->wards = xalloc(backlog->cluster->hosts.count * sizeof *preemption->wards);
    ARRAY_EACH(instance, &backlog->cluster->instances) {
        if (!closure_is_possible(instance))
            continue;
        struct ward *ward = ward_of(preemption, instance->host);
        *ARRAY_PUSH(&ward->instances) = instance;
        ward->has_thresholds |= instance->rules->suspend_thresholds.count > 0;
        preemption->has_rules = true;
        wards_add(&preemption->unsettled, ward);
    }
    return preemption;
}

void preemption_destroy(struct preemption *preemption)
{
    if (!preemption)
        return;
    for (size_t i = 0; i < preemption->cluster->hosts.count; i++) {
        ARRAY_CLEAR(&preemption->wards[i].instances);
        ARRAY_CLEAR(&preemption->wards[i].tenants);
    }
    ARRAY_CLEAR(&preemption->unsettled);
    free(preemption->wards);
    free(preemption);
}

/* A reservation's jobs never give way, so they must not crowd out the queues above theirs. */
static int64_t counted_slots(const struct tenant *tenant, const struct instance *instance,
                             int64_t slots)
{
    if (tenant->allocation->reservation && instance->subordination)
        ARRAY_EACH(limit, &instance->subordination->limits)
            if ((*limit)->head != instance)
                return 0;
    return slots;
}

/* Returns whether any rule applies where it lodges. */
static bool find_lodgings(const struct preemption *preemption, struct tenant *tenant)
{
    bool is_ruled = false;
    ARRAY_EACH(grant, &tenant->allocation->grants) {
        struct instance *instance =
            cluster_find_instance(preemption->cluster, grant->queue, grant->host);
        if (!instance)
            continue;
        *ARRAY_PUSH(&tenant->lodgings) =
            (struct lodging){ .instance = instance,
                              .ward = ward_of(preemption, instance->host),
                              .slots = counted_slots(tenant, instance, grant->slots) };
        is_ruled |= closure_is_possible(instance);
    }
    return is_ruled;
}

/* One that an earlier configuration has suspended enters in any case, to be resumed. */
void preemption_enter(struct preemption *preemption, struct tenant *tenant)
{
    tenant->causes = *tenant->flags & TASK_PREEMPTIONS;
    if (!preemption->has_rules && !tenant->causes)
        return;
    if (!find_lodgings(preemption, tenant) && !tenant->causes)
        ARRAY_CLEAR(&tenant->lodgings);
    ARRAY_EACH(lodging, &tenant->lodgings) {
        struct tenants *tenants = &lodging->ward->tenants;
        if (!tenants->count || tenants->items[tenants->count - 1] != tenant)
            *ARRAY_PUSH(tenants) = tenant;
    }
    preemption_note_tenant(preemption, tenant);
}

static void remove_tenant(struct tenants *tenants, const struct tenant *tenant)
{
    ARRAY_EACH(each, tenants) {
        if (*each == tenant) {
            ARRAY_REMOVE(tenants, each);
            return;
        }
    }
}

void preemption_leave(struct preemption *preemption, struct tenant *tenant)
{
    if (tenant->lodgings.count == 0)
        return;
    preemption_note_tenant(preemption, tenant);
    tenant_count(tenant, NULL, false);
    ARRAY_EACH(lodging, &tenant->lodgings)
        remove_tenant(&lodging->ward->tenants, tenant);
    ARRAY_CLEAR(&tenant->lodgings);
}

void preemption_note_tenant(struct preemption *preemption, const struct tenant *tenant)
{
    ARRAY_EACH(lodging, &tenant->lodgings)
        wards_add(&preemption->unsettled, lodging->ward);
}

void preemption_note_host(struct preemption *preemption, const struct host *host)
{
    wards_add(&preemption->unsettled, ward_of(preemption, host));
}

void preemption_note_load(struct preemption *preemption, const struct host *host)
{
    if (ward_of(preemption, host)->has_thresholds)
        preemption_note_host(preemption, host);
}

int64_t preemption_follow_calendars(struct preemption *preemption, int64_t now)
{
    int64_t due = INT64_MAX;
    ARRAY_EACH(each, &preemption->cluster->calendars) {
        if (calendar_advance(*each, now)) {
            ARRAY_EACH(instance, &preemption->cluster->instances)
                if (instance->rules->calendar == *each)
                    preemption_note_host(preemption, instance->host);
            /* Even if it is open as before, it may now be so for longer. */
            backlog_wake(preemption->backlog, WAIT_FOR_SETUP);
        }
        int64_t own_due = calendar_due(*each);
        due = MIN(due, own_due);
    }
    return due;
}

static void update_closures(const struct preemption *preemption, const struct ward *ward)
{
    ARRAY_EACH(each, &ward->instances) {
        struct instance *instance = *each;
        int64_t before = instance->closures;
        instance->closures = closure_flags(instance);
        if (before && !instance->closures)
            backlog_wake_for_host(preemption->backlog, instance->host);
    }
}

/* A job that fills the superior queue itself would otherwise wait for its own end. */
static bool is_subordinated(const struct tenant *tenant, const struct instance *instance)
{
    if (!(instance->closures & QUEUE_SUBORDINATED) || tenant->allocation->reservation)
        return false;
    ARRAY_EACH(superior, &instance->subordination->superiors)
        if (superior_is_busy(superior) && !tenant_lodges_in(tenant, superior->instance))
            return true;
    return false;
}

static void follow_queues(struct tenant *tenant)
{
    int64_t causes = tenant->causes & TASK_DISPLACED;
    ARRAY_EACH(lodging, &tenant->lodgings) {
        const struct instance *instance = lodging->instance;
        if (instance->rules->suspend_thresholds.count)
            causes |= tenant->causes & TASK_OVERLOADED;
        if (instance->closures & QUEUE_CALENDAR_SUSPENDED)
            causes |= TASK_OFF_DUTY;
        if (is_subordinated(tenant, instance))
            causes |= TASK_SUBORDINATED;
    }
    tenant->causes = causes;
}

/* A parallel job that stops or goes on unsettles its other hosts. */
static void update_tenants(struct preemption *preemption, const struct ward *ward, int64_t now)
{
    ARRAY_EACH(tenant, &ward->tenants)
        follow_queues(*tenant);
    ARRAY_EACH(instance, &ward->instances)
        overload_step(ward, *instance, now);
    ARRAY_EACH(each, &ward->tenants) {
        struct tenant *tenant = *each;
        bool runs = tenant_runs(tenant);
        if (runs == tenant->lodgings.items->is_counted)
            continue;
        tenant_count(tenant, NULL, runs);
        preemption_note_tenant(preemption, tenant);
    }
}

static void impose_changes(const struct wards *wards, bool suspensions, preemption_impose *impose,
                           void *context)
{
    ARRAY_EACH(ward, wards) {
        ARRAY_EACH(each, &(*ward)->tenants) {
            struct tenant *tenant = *each;
            bool is_leaving = *tenant->flags & (TASK_DELETING | TASK_REQUEUING);
            bool differs = tenant->causes != (*tenant->flags & TASK_PREEMPTIONS);
            if (differs && !is_leaving && (tenant->causes != 0) == suspensions)
                impose(context, tenant, tenant->causes);
        }
    }
}

bool preemption_is_unsettled(const struct preemption *preemption)
{
    return preemption->unsettled.count > 0;
}

void preemption_settle(struct preemption *preemption, int64_t now, preemption_impose *impose,
                       void *context)
{
    struct wards *wards = &preemption->unsettled;
    ARRAY_EACH(ward, wards)
        update_closures(preemption, *ward);
    for (size_t i = 0; i < wards->count; i++)
        update_tenants(preemption, wards->items[i], now);
    slotwise_settle(wards);
    impose_changes(wards, true, impose, context);
    impose_changes(wards, false, impose, context);
    ARRAY_EACH(ward, wards)
        (*ward)->is_listed = false;
    ARRAY_CLEAR(wards);
}
