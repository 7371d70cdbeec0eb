/* Nodes that run no daemon, and the hosts whose execds front them. */
#ifndef DROVER_MASTER_FRONTS_H
#define DROVER_MASTER_FRONTS_H

#include "master/session.h"

/* Whether the configuration has `front` stand in front of that node. */
bool fronts_covers(const struct master *master, const char *front, const char *node);
/* Lists the nodes that a front is to call. Those of a template that are off are left out. */
void fronts_list_nodes(const struct master *master, const char *front, struct remote_nodes *nodes);
/* The name of a node's front. */
const char *fronts_front_of(const struct master *master, const struct host *node) NEVER_NULL;
/* Ends the connections that a front may no longer pass on. */
void fronts_enforce(struct master *master);
/* Checks the nodes of a new configuration. */
int fronts_check(const struct master *master, const struct cluster *cluster,
                 struct drover_error *err);

#endif
