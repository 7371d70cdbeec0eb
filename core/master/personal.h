/* What a personal cluster, whose daemons are not root, cannot carry out. */
#ifndef DROVER_MASTER_PERSONAL_H
#define DROVER_MASTER_PERSONAL_H

#include "model/cluster.h"

/* Refuses methods of any user but `owner`, and a nice value below zero. */
int personal_check(const struct cluster *cluster, const char *owner, struct drover_error *err);

#endif
