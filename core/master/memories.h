/* What policies have learnt, carried over changes of configuration and restarts. */
#ifndef DROVER_MASTER_MEMORIES_H
#define DROVER_MASTER_MEMORIES_H

#include "master/journal.h"
#include "sched/backlog.h"

/* It starts zeroed. */
struct memories {
    ARRAY_OF(struct memory) all; /* also of policies that are no longer in force */
    bool unsaved;
    int64_t next_save; /* on the monotonic clock */
};

/* Gives new policies, before they have seen a job, what the old ones of their names have learnt. */
void memories_hand_over(struct memories *memories, const struct policies *old,
                        const struct policies *new);
/* Reads them from the store, and gives them to policies that have seen no job. */
int memories_restore(struct memories *memories, const struct policies *policies,
                     struct store *store, struct drover_error *err);

/* Adds any news to the open batch, unless it has looked for some within the last minute. */
void memories_save(struct memories *memories, const struct policies *policies,
                   struct journal *journal);
/* Commits any news at once, when the journal has stopped. A failure is only logged. */
void memories_save_last(struct memories *memories, const struct policies *policies,
                        struct store *store);

void memories_clear(struct memories *memories);

#endif
