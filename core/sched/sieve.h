/*
 * Finding a shape's best bucket without rating them all. A thousand users with five hundred shapes
 * have half a million buckets, and to ask the policies about each would take a tenth of a second.
 *
 * So the policies are asked once about each claimant, for a job that they all might have, and once
 * about a job's age. That picks the very bucket that their scores would, as long as they add up
 * what they make of the claimant, the request and the time waited, as the bundled ones do.
 */
#ifndef DROVER_SCHED_SIEVE_H
#define DROVER_SCHED_SIEVE_H

#include "sched/backlog.h"

/* It starts zeroed but for the first two. It is good until the policies are prepared again. */
struct sieve {
    struct backlog *backlog;
    int64_t now;
    ARRAY_OF(struct mesh) meshes; /* one for each scope of fair share */
};

/*
 * The best of a shape's seats that is not offered, and has a job shorter than its trial's
 * `too_long`; or NULL. Those that a quota has parked count only with `all`.
 */
struct seat *sieve_pick(struct sieve *sieve, struct shape *shape, bool all);
/* Forgets what the policies have said. */
void sieve_clear(struct sieve *sieve);

#endif
