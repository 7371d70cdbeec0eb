/*
 * The group of one cluster on one host, in every hierarchy that is of use. The spawners of an old
 * and a new execd share it, with any shepherd whose spawner has died. The last to leave removes it.
 */
#ifndef DROVER_CGROUP_HOME_H
#define DROVER_CGROUP_HOME_H

#include "hierarchies.h"

struct home {
    const struct drover_services *core;
    struct layout layout;
    char name[NAME_MAX + 1];
    const struct hierarchy *of[CONTROLLER_COUNT]; /* NULL where a controller cannot be had */
};

/* Fills in `home`, which arrives zeroed. On success, `err` may say why a controller is missing. */
int home_open(struct home *home, const struct drover_services *core,
              const struct drover_host_info *info, struct drover_error *err);
/* Bits of enum drover_ability. */
uint32_t home_abilities(const struct home *home);
/* Clears the strays in it. Returns whether any is left. */
bool home_tidy(const struct home *home);
void home_close(struct home *home);

#endif
