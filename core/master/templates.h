/* Host templates: hosts that an observer starts when jobs wait for them, and stops when idle. */
#ifndef DROVER_MASTER_TEMPLATES_H
#define DROVER_MASTER_TEMPLATES_H

#include "master/master.h"

/* Has the templates reviewed regularly if there are any. Call it after each configuration. */
void templates_follow_config(struct master *master);
/* Checks the templates of a new configuration, whose observers are loaded. */
int templates_check(const struct master *master, const struct cluster *cluster,
                    struct drover_error *err);

#endif
