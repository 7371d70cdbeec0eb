/* Fair Tree: every leaf under a node that is better off ranks above every leaf under its sibling.
 */
#ifndef DROVER_FAIRSHARE_FAIR_TREE_H
#define DROVER_FAIRSHARE_FAIR_TREE_H

#include <drover/policy.h>

/* Room for the work. */
struct contender {
    struct drover_node *node;
    double level; /* its part of its siblings' shares, over its part of their usage */
};

/*
 * Sets every node's target and due, and each leaf's standing: its rank over the number of leaves.
 * Each slot that a node holds adds `slot_charge` to its usage. `room` has an item for every node.
 */
void fair_tree_rank(struct drover_node *root, double slot_charge, struct contender *room);

#endif
