/* Loads scheduling policies, and hands them their services. */
#ifndef DROVER_LOADER_POLICIES_H
#define DROVER_LOADER_POLICIES_H

#include "sched/backlog.h"

/* A compiled configuration, with the policies that it names. */
struct setup {
    struct cluster *cluster;
    struct policies policies;
    ARRAY_OF(struct plugin *) plugins;
};

/* Takes a checked configuration. The caller clears the setup, even after a failure. */
int setup_init(struct setup *setup, const struct config *config, struct drover_error *err);
void setup_clear(struct setup *setup);

#endif
