/* Which instances would take an attempt's least portion. It asks none that is known to refuse. */
#ifndef DROVER_SCHED_SCREEN_H
#define DROVER_SCHED_SCREEN_H

#include "sched/attempt.h"

/* All that refuses adds its reasons to the attempt's `wait`. */
struct screen {
    struct attempt *attempt;
    struct portion least;
    struct refusals *refusals; /* NULL if they have no bearing on this attempt */
    bool is_for_their_time;    /* otherwise it is for a later one, and adds nothing to them */
};

struct screen screen_create(struct attempt *attempt);

/* Whether something that all hosts share has run out, so that no instance need be asked. There is
 * one. */
bool screen_is_shut(const struct screen *screen);
/* The mask of a block's instances that are worth asking. */
uint64_t screen_open_in(const struct screen *screen, size_t block);
/* Asks one of those. */
bool screen_passes(const struct screen *screen, size_t index);

/* Returns 0 if the job's script may run in an instance, and otherwise an enum wait_reason. */
int screen_check_master_queue(const struct match *match, const struct instance *instance);

#endif
