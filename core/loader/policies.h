/* Loads scheduling policies, and hands them their services. */
#ifndef DROVER_LOADER_POLICIES_H
#define DROVER_LOADER_POLICIES_H

#include "sched/backlog.h"

struct policy_set {
    struct policies roles;
    ARRAY_OF(struct loaded_policy) loaded;
};

/* Loads the named policies into a zeroed set. Each interface goes to the last one that has it. */
int policy_set_load(struct policy_set *set, const struct texts *names, struct drover_error *err);
void policy_set_unload(struct policy_set *set);

#endif
