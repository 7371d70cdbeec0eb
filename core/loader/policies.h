/* Loads scheduling policies, and hands them their services. */
#ifndef DROVER_LOADER_POLICIES_H
#define DROVER_LOADER_POLICIES_H

#include "sched/backlog.h"
#include "wire/plugin_messages.h"

/* A compiled configuration, with the policies that it names. */
struct setup {
    struct cluster *cluster;
    struct policies policies;
    ARRAY_OF(struct plugin *) plugins;
    struct plugin_rows left_out; /* by setup_restore */
};

/* Takes a checked configuration. The caller clears the setup, even after a failure. */
int setup_init(struct setup *setup, const struct config *config, struct drover_error *err);
/*
 * The same for a configuration that is in force already, which only a running master can mend. A
 * policy that fails is logged and left out, and the default plan stands in for a missing one.
 */
int setup_restore(struct setup *setup, const struct config *config, struct drover_error *err);
void setup_clear(struct setup *setup);

#endif
