/*
 * On a host where something has changed, the tenants are admitted one by one, the most deserving
 * first. A parallel job that resumes may displace lower ones on its other hosts, and one that gives
 * way lets others resume there. It goes no further: parallel jobs that rank differently on
 * different hosts could otherwise displace each other for ever.
 */
#include "sched/slotwise.h"

/* A tenant's claim to run on one host. */
struct claimant {
    struct tenant *tenant;
    const struct subordination *rank; /* the lowest of its queues there */
    bool is_displaced;
};

struct claimants {
    ARRAY_MEMBERS(struct claimant);
};

static bool is_member(const struct slot_limit *limit, const struct instance *instance)
{
    ARRAY_EACH(member, &limit->members)
        if (*member == instance)
            return true;
    return false;
}

static const struct subordination *rank_on(const struct ward *ward, const struct tenant *tenant)
{
    static const struct subordination top;
    const struct subordination *lowest = &top;
    ARRAY_EACH(lodging, &tenant->lodgings) {
        const struct subordination *links = lodging->instance->subordination;
        if (lodging->ward == ward && links && subordination_compare(links, lowest) > 0)
            lowest = links;
    }
    return lowest;
}

/*
 * With a rank, the queues below that count as empty. The head's own tasks may pass the limit, once
 * all others have given way.
 */
static bool fits_under(const struct slot_limit *limit, const struct tenant *tenant,
                       const struct subordination *rank)
{
    int64_t total = 0;
    int64_t at_head = limit->head->subordination->running;
    ARRAY_EACH(member, &limit->members)
        if (!rank || subordination_compare((*member)->subordination, rank) <= 0)
            total += (*member)->subordination->running;
    ARRAY_EACH(lodging, &tenant->lodgings) {
        total += is_member(limit, lodging->instance) ? lodging->slots : 0;
        at_head += lodging->instance == limit->head ? lodging->slots : 0;
    }
    return total <= limit->slots || total == at_head;
}

static bool fits_in(const struct lodging *lodging, const struct tenant *tenant, bool may_displace)
{
    const struct subordination *links = lodging->instance->subordination;
    if (!links || lodging->is_counted || tenant->allocation->reservation)
        return true;
    const struct subordination *rank = may_displace ? rank_on(lodging->ward, tenant) : NULL;
    ARRAY_EACH(limit, &links->limits)
        if (!fits_under(*limit, tenant, rank))
            return false;
    return true;
}

static bool fits(const struct tenant *tenant, bool may_displace)
{
    ARRAY_EACH(lodging, &tenant->lodgings)
        if (!fits_in(lodging, tenant, may_displace))
            return false;
    return true;
}

/* The lower it is, the longer a task keeps running among its equals. */
static int64_t seniority(const struct claimant *claimant)
{
    return claimant->rank->longest_first ? -claimant->tenant->id : claimant->tenant->id;
}

/* Among equals a running task keeps its place, so none is suspended merely to resume another. */
static int compare_claimants(const void *a, const void *b)
{
    const struct claimant *left = a;
    const struct claimant *right = b;
    int order = subordination_compare(left->rank, right->rank);
    if (!order)
        order = left->is_displaced - right->is_displaced;
    return order ? order
                 : compare_integers(&(int64_t){ seniority(left) }, &(int64_t){ seniority(right) });
}

static struct claimants line_up(const struct ward *ward)
{
    struct claimants claimants = { 0 };
    ARRAY_EACH(tenant, &ward->tenants)
        if (tenant_wants_to_run(*tenant))
            *ARRAY_PUSH(&claimants) = (struct claimant){ *tenant, rank_on(ward, *tenant),
                                                         (*tenant)->causes & TASK_DISPLACED };
    ARRAY_SORT(&claimants, compare_claimants);
    return claimants;
}

static void admit(struct tenant *tenant, struct wards *wards)
{
    ARRAY_EACH(lodging, &tenant->lodgings) {
        if (!fits_in(lodging, tenant, false)) {
            lodging->ward->is_crowded = true;
            wards_add(wards, lodging->ward);
        }
    }
    tenant->causes &= ~TASK_DISPLACED;
    tenant_count(tenant, NULL, true);
}

static void displace(struct tenant *tenant, struct wards *wards)
{
    ARRAY_EACH(lodging, &tenant->lodgings) {
        if (lodging->is_counted) {
            lodging->ward->awaits_refill = true;
            wards_add(wards, lodging->ward);
        }
    }
    tenant->causes |= TASK_DISPLACED;
    tenant_count(tenant, NULL, false);
}

static void readmit_all(struct ward *ward, struct wards *wards, bool may_displace_elsewhere)
{
    struct claimants claimants = line_up(ward);
    ARRAY_EACH(claimant, &claimants)
        tenant_count(claimant->tenant, ward, false);
    ARRAY_EACH(claimant, &claimants) {
        if (fits(claimant->tenant, may_displace_elsewhere))
            admit(claimant->tenant, wards);
        else
            displace(claimant->tenant, wards);
    }
    ARRAY_CLEAR(&claimants);
    ward->is_crowded = false;
}

static void refill(struct ward *ward, struct wards *wards)
{
    struct claimants claimants = line_up(ward);
    ARRAY_EACH(claimant, &claimants)
        if (claimant->is_displaced && fits(claimant->tenant, false))
            admit(claimant->tenant, wards);
    ARRAY_CLEAR(&claimants);
    ward->awaits_refill = false;
}

void slotwise_settle(struct wards *wards)
{
    size_t changed = wards->count;
    for (size_t i = 0; i < changed; i++)
        readmit_all(wards->items[i], wards, true);
    for (size_t i = 0; i < wards->count; i++)
        if (wards->items[i]->is_crowded)
            readmit_all(wards->items[i], wards, false);
    for (size_t i = 0; i < wards->count; i++)
        if (wards->items[i]->awaits_refill)
            refill(wards->items[i], wards);
}
