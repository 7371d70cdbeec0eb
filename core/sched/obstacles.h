/* The matcher's reasons for refusing places, gathered so that a large farm's read in a few lines.
 */
#ifndef DROVER_SCHED_OBSTACLES_H
#define DROVER_SCHED_OBSTACLES_H

#include "model/cluster.h"

/* It starts zeroed. */
struct obstacles {
    ARRAY_MEMBERS(struct obstacle);
};

/*
 * Notes that `reason` rules out an instance, or with a NULL instance the job as a whole. `detail`
 * says what was found there, and may be NULL.
 */
void obstacles_add(struct obstacles *obstacles, const struct instance *instance, const char *reason,
                   const char *detail);

/* Appends a line for each reason, the one that rules out most hosts first. */
void obstacles_describe(struct obstacles *obstacles, const struct cluster *cluster,
                        struct texts *lines);
void obstacles_clear(struct obstacles *obstacles);

#endif
