/* Hosts that are out of service, and each host's log of that. Its last entry is its state. */
#ifndef DROVER_MASTER_DRAINS_H
#define DROVER_MASTER_DRAINS_H

#include "master/state.h"

/*
 * Drains a host, or lets it resume, and logs that. `actor` is NULL if nobody asked, and `reason`
 * may be.
 */
void drains_change(struct state *state, const struct host *host, enum event_type type,
                   const char *actor, const char *reason);

/* The building blocks of apply.c, rows.c and state.c. */

/* Adds an EVENT_HOST_DRAINED or EVENT_HOST_RESUMED to its host's log, in memory and the store. */
void drains_note(struct state *state, const struct event *event);
/* Marks the drained hosts of a new cluster. */
void drains_mark_hosts(struct state *state);
store_visit drains_restore;
void drains_clear(struct state *state);

#endif
