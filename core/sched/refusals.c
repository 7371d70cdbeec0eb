#include "sched/refusals.h"

#include "sched/match.h"

/* Every miss waits for the set-up, and so that needs no mask. */
static const int reasons[] = { WAIT_FOR_SLOTS, WAIT_FOR_LOAD, WAIT_FOR_PLAN, WAIT_FOR_START };

struct refusal_block {
    uint64_t serial; /* of the last change that it has taken into account */
    uint64_t refusing;
    uint64_t waiting[LENGTH_OF(reasons)];
};

void refusals_clear(struct refusals *refusals)
{
    free(refusals->blocks);
    *refusals = (struct refusals){ 0 };
}

/* Those that a job's start or end, or a load report, can change the mind of. */
static uint64_t fickle(const struct refusal_block *known)
{
    uint64_t mask = 0;
    for (size_t i = 0; i < LENGTH_OF(reasons); i++)
        mask |= known->waiting[i];
    return mask;
}

static void forget_changed(struct refusal_block *known, const struct changes *changes, size_t block)
{
    uint64_t stale = fickle(known);
    if (stale)
        stale &= changes_since(changes, block, known->serial);
    if (known->refusing)
        stale |= changes_of_setup_since(changes, block, known->serial);
    known->serial = changes->last;
    known->refusing &= ~stale;
    for (size_t i = 0; i < LENGTH_OF(reasons); i++)
        known->waiting[i] &= ~stale;
}

uint64_t refusals_recall(struct refusals *refusals, const struct changes *changes, size_t block,
                         bool to_come, int *wait)
{
    if (!refusals->blocks)
        return 0;
    struct refusal_block *known = &refusals->blocks[block];
    forget_changed(known, changes, block);
    if (to_come)
        return known->refusing & ~fickle(known);
    for (size_t i = 0; i < LENGTH_OF(reasons); i++)
        if (known->waiting[i])
            *wait |= reasons[i];
    return known->refusing;
}

void refusals_note(struct refusals *refusals, const struct changes *changes, size_t instance,
                   int wait)
{
    if (!refusals->blocks)
        refusals->blocks = xalloc(changes->blocks * sizeof *refusals->blocks);
    struct refusal_block *known = &refusals->blocks[instance / BLOCK_INSTANCES];
    known->serial = changes->last;
    known->refusing |= mask_of(instance);
    for (size_t i = 0; i < LENGTH_OF(reasons); i++)
        if (wait & reasons[i])
            known->waiting[i] |= mask_of(instance);
}
