/*
 * Adding many jobs to the backlog at once, at start-up or under a new configuration. Only the first
 * of a kind has its record decoded; the rest follow its example.
 */
#ifndef DROVER_MASTER_LOOKALIKES_H
#define DROVER_MASTER_LOOKALIKES_H

#include "master/state.h"

/* It starts zeroed. No job leaves the backlog while it is in use. */
struct lookalikes {
    struct map by_terms;
    struct map by_request;
    struct map circles;
};

/* As backlog_add, for a job with its dossier, id and time of submission. */
void lookalikes_add(struct lookalikes *lookalikes, struct backlog *backlog, struct job *job);
void lookalikes_clear(struct lookalikes *lookalikes);

#endif
