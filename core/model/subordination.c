#include "model/subordination.h"

#include <sys/param.h>

static struct subordination *join(struct instance *instance)
{
    if (!instance->subordination)
        instance->subordination = xalloc(sizeof *instance->subordination);
    return instance->subordination;
}

/* NULL if that queue is not on the host. */
static struct instance *find_below(const struct instance *above,
                                   const struct subordinate *subordinate)
{
    return cluster_find_instance(above->host->cluster, subordinate->queue, above->host->name);
}

static void link_by_queue(struct instance *above)
{
    ARRAY_EACH(subordinate, &above->rules->subordinates) {
        struct instance *below = find_below(above, subordinate);
        if (!below)
            continue;
        int64_t threshold = subordinate->threshold ? subordinate->threshold : instance_slots(above);
        struct subordination *links = join(below);
        *ARRAY_PUSH(&links->superiors) = (struct superior){ above, MAX(threshold, 1) };
        join(above);
    }
}

static void add_members(struct slot_limit *limit, struct instance *instance)
{
    struct subordination *links = join(instance);
    if (links->limits.count && links->limits.items[links->limits.count - 1] == limit)
        return; /* by another path */
    *ARRAY_PUSH(&links->limits) = limit;
    *ARRAY_PUSH(&limit->members) = instance;
    if (!instance->rules->subordinates.slots)
        return;
    ARRAY_EACH(subordinate, &instance->rules->subordinates) {
        struct instance *below = find_below(instance, subordinate);
        if (below)
            add_members(limit, below);
    }
}

/* A queue that several lists name takes the lowest place that any of them gives it. */
static void rank_below(const struct instance *above)
{
    ARRAY_EACH(subordinate, &above->rules->subordinates) {
        struct instance *below = find_below(above, subordinate);
        struct subordination place = { .depth = above->subordination->depth + 1,
                                       .seq_no = subordinate->seq_no };
        if (!below || subordination_compare(&place, below->subordination) <= 0)
            continue;
        below->subordination->depth = place.depth;
        below->subordination->seq_no = place.seq_no;
        below->subordination->longest_first = subordinate->longest_first;
        if (below->rules->subordinates.slots)
            rank_below(below);
    }
}

static void link_slot_wise(struct instance *head)
{
    struct slot_limit *limit = &join(head)->own_limit;
    *limit = (struct slot_limit){ .slots = head->rules->subordinates.slots, .head = head };
    add_members(limit, head);
    rank_below(head);
}

void subordination_link(struct cluster *cluster)
{
    ARRAY_EACH(instance, &cluster->instances)
        (instance->rules->subordinates.slots ? link_slot_wise : link_by_queue)(instance);
}

void subordination_destroy(struct subordination *subordination)
{
    if (!subordination)
        return;
    ARRAY_CLEAR(&subordination->superiors);
    ARRAY_CLEAR(&subordination->limits);
    ARRAY_CLEAR(&subordination->own_limit.members);
    free(subordination);
}

int subordination_compare(const struct subordination *a, const struct subordination *b)
{
    int order = compare_integers(&a->depth, &b->depth);
    return order ? order : compare_integers(&a->seq_no, &b->seq_no);
}

bool superior_is_busy(const struct superior *superior)
{
    return instance_used(superior->instance) >= superior->threshold;
}

const struct superior *instance_busy_superior(const struct instance *instance)
{
    if (!instance->subordination)
        return NULL;
    ARRAY_EACH(superior, &instance->subordination->superiors)
        if (superior_is_busy(superior))
            return superior;
    return NULL;
}
