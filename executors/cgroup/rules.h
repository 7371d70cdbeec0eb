/* Writes a run's limits into its groups. */
#ifndef DROVER_CGROUP_RULES_H
#define DROVER_CGROUP_RULES_H

#include "container.h"

/* Whether the run has any use for that controller. */
bool rules_need(const struct drover_run_info *run, enum controller controller);
/* Those whose controller the container lacks are passed over. */
int rules_apply(struct container *container, const struct drover_run_info *run,
                struct drover_error *err);
/* Both return 0, or -1 with errno. An ordinary process weighs 1. */
int rules_weigh_group(int group, bool is_v2, double weight);
int rules_set_weight(struct container *container, double weight);

#endif
