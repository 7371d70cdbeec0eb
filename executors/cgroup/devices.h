/* Keeps a group's processes from opening devices, under whatever name. */
#ifndef DROVER_CGROUP_DEVICES_H
#define DROVER_CGROUP_DEVICES_H

#include <drover/executor.h>

/* Whether this process may load the programs that version 2 needs for it. */
bool devices_can_filter(void);
/* `paths` ends with NULL. Those that do not exist are passed over, and the first is logged. */
int devices_deny(const struct drover_services *core, int group, bool is_v2,
                 const char *const *paths, struct drover_error *err);

#endif
