/* The place in the configuration of a host that joins. */
#ifndef DROVER_MODEL_NEWCOMER_H
#define DROVER_MODEL_NEWCOMER_H

#include "model/cluster.h"

struct newcomer {
    const char *name;
    int64_t slots;
    bool runs_jobs;
    bool submits;
    bool administers;
};

/*
 * Gives it exactly these roles, and its slots in DEFAULT_QUEUE if there is one. An execution host
 * that is configured already keeps its queues as they are.
 */
int newcomer_add(struct config *config, const struct newcomer *newcomer, struct drover_error *err);
/* Whether that would change nothing. It takes no longer for a large cluster. */
bool newcomer_is_configured(const struct cluster *cluster, const struct newcomer *newcomer);

#endif
