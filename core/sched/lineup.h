/*
 * The ready jobs of a bucket, in order. It also finds the next one that is shorter than some time
 * in logarithmic time, so that backfilling never walks a long queue. It is a treap.
 */
#ifndef DROVER_SCHED_LINEUP_H
#define DROVER_SCHED_LINEUP_H

#include <stdbool.h>
#include <stdint.h>

/* Lower keys come first, then lower ties, which are all different. None changes in a lineup. */
struct lineup_node {
    double key;
    int64_t tie;
    int64_t duration; /* above 0 */
    int64_t shortest; /* of this and all below it; 0 while it is in no lineup */
    struct lineup_node *left;
    struct lineup_node *right;
};

/* A zeroed lineup is empty. */
struct lineup {
    struct lineup_node *root;
};

bool lineup_holds(const struct lineup_node *node);
void lineup_add(struct lineup *lineup, struct lineup_node *node);
void lineup_remove(struct lineup *lineup, struct lineup_node *node);

/* The first or the last node, or NULL. */
struct lineup_node *lineup_first(const struct lineup *lineup);
struct lineup_node *lineup_last(const struct lineup *lineup);
/* The first that is shorter than `limit` and comes after `after`, which may have left; or NULL. */
struct lineup_node *lineup_next(const struct lineup *lineup, const struct lineup_node *after,
                                int64_t limit);

#endif
