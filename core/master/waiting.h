/* Jobs' maps of waiting tasks. Most have one plain task or none, and all those share their maps. */
#ifndef DROVER_MASTER_WAITING_H
#define DROVER_MASTER_WAITING_H

#include "model/tasks.h"

/* Each of these takes over what it is given, and gives a map that is released in the end. */
const struct task_map *waiting_none(void) NEVER_NULL;
const struct task_map *waiting_adopt(struct task_map map) NEVER_NULL;
/* An equal map that may be changed. */
struct task_map *waiting_make_own(const struct task_map *map) NEVER_NULL;
/* An equal map, which is a shared one if it can be. */
const struct task_map *waiting_share(const struct task_map *map) NEVER_NULL;

void waiting_release(const struct task_map *map);

#endif
