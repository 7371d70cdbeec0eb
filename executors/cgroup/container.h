/* One run's groups: one in each hierarchy that it needs, all of the same name. */
#ifndef DROVER_CGROUP_CONTAINER_H
#define DROVER_CGROUP_CONTAINER_H

#include "seats.h"

struct container {
    const struct drover_executor_services *services;
    const struct home *home;
    char name[GROUP_NAME_SIZE];
    struct seat seats[MAX_HIERARCHIES]; /* in the layout's order */
    int of[CONTROLLER_COUNT];           /* their directories by controller; -1 for none */
    bool freezes;
    bool spares_strangers;
    bool is_frozen;
    bool was_killed;
    bool has_memory_limit;
    int memory_alarm;     /* an eventfd, or -1 */
    int64_t memory_kills; /* so far reported */
};

/* Whether a controller that the container has is of version 2. */
static inline bool container_is_v2(const struct container *container, enum controller controller)
{
    return container->home->of[controller]->is_v2;
}

/* NULL if the container does not have that controller. */
static inline struct seat *container_seat(struct container *container, enum controller controller)
{
    const struct home *home = container->home;
    return container->of[controller] < 0
               ? NULL
               : &container->seats[home->of[controller] - home->layout.hierarchies];
}

#endif
