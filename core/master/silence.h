/*
 * Hosts that fall silent. After max_unheard the link is closed, and the host is unknown. When a
 * run's lease is over, its part there is lost: by then its shepherd has killed it, if it was
 * fenced. The master's own host is never given up on.
 */
#ifndef DROVER_MASTER_SILENCE_H
#define DROVER_MASTER_SILENCE_H

#include "master/nodes.h"

/* Starts to count afresh, for every host that has a run. Call it whenever an epoch begins. */
void silence_begin(struct master *master);
void silence_stop(struct master *master);

/* Notes when a host that is leaving was last heard. */
void silence_note_leaving(const struct node *node);
/* The lease for a run on this host, in milliseconds; 0 for none that ends. */
int64_t silence_lease_on(const struct node *node);
/* Sends a host's pulse back at once, which renews its leases. */
void silence_answer(const struct node *node, const struct pulse *pulse);
/* Takes an administrator's word that nothing runs on a host any more. */
void silence_declare_dead(struct master *master, const char *host, const char *actor);

/* Sees to it that a host which has just connected is missed if it falls silent. */
void silence_watch(const struct node *node);
/* The setting, in milliseconds. */
int64_t silence_max_unheard(const struct master *master);

#endif
