/*
 * A claimant is whose turn it can be: one user in one group and project, with one set of -p, -js,
 * -ot and -dl. All jobs that agree in those share it, whatever they ask for.
 */
#ifndef DROVER_SCHED_CLAIMANT_H
#define DROVER_SCHED_CLAIMANT_H

#include "model/cluster.h"
#include "model/job.h"
#include "sched/ledger.h"

struct claimant {
    struct account *account;
    struct owner owner;
    int priority;
    int64_t share;
    int64_t override_tickets;
    int64_t deadline;
    char *key;
    size_t index; /* in `by_index` */
    size_t buckets;
    size_t ready_buckets;
};

/* It starts zeroed. */
struct claimants {
    struct map by_key;
    ARRAY_OF(struct claimant *) by_index; /* with NULL in the gaps */
    struct integers gaps;
};

/* Finds a job's claimant, or adds one that has no bucket yet. */
struct claimant *claimants_intern(struct claimants *claimants, const struct cluster *cluster,
                                  struct drover_ledger *ledger,
                                  const struct job_record *job) NEVER_NULL;
void claimants_remove(struct claimants *claimants, struct claimant *claimant);
/* All have been removed. */
void claimants_clear(struct claimants *claimants);

#endif
