/* Changes to the configuration that no client sends. */
#ifndef DROVER_MASTER_CONFIGURE_H
#define DROVER_MASTER_CONFIGURE_H

#include "master/master.h"

/* Checks a changed copy of the configuration and, if it differs, makes it the next revision. */
int configure_as_master(struct master *master, struct config *wanted, struct drover_error *err);

#endif
