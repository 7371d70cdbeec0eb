/*
 * The instances that have refused one need, for reasons of their own, and have not changed since.
 * A request that fits few hosts or none is therefore tried again only where something has happened.
 */
#ifndef DROVER_SCHED_REFUSALS_H
#define DROVER_SCHED_REFUSALS_H

#include "model/cluster.h"

/* A zeroed one knows of none. With the first it takes under a byte for each instance. */
struct refusals {
    const struct pe *pe; /* in which the need was tried */
    struct refusal_block *blocks;
};

/* All that the matcher remembers of a need. */
struct notes {
    struct refusals present;
    struct refusals eventual; /* at END_OF_TIME */
    bool has_lacked_room;     /* some instance that suits it has been too full */
    size_t screenings;        /* of instances, since a pass last counted them */
    int64_t roomy_end; /* the last search's first end that left room; the next one tries it first */
};

void refusals_clear(struct refusals *refusals);

/*
 * The mask of a block's instances that still refuse; it adds their enum wait_reason to `wait`. For
 * a time `to_come`, only those count that wait for nothing but the set-up.
 */
uint64_t refusals_recall(struct refusals *refusals, const struct changes *changes, size_t block,
                         bool to_come, int *wait);
/* The instance's block has been recalled since the last change. */
void refusals_note(struct refusals *refusals, const struct changes *changes, size_t instance,
                   int wait);

#endif
