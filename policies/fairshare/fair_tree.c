#include "fair_tree.h"

#include <math.h>
#include <stdlib.h>

/* Levels that are equal on paper may differ by rounding. */
#define TIE_TOLERANCE 1e-9

struct walk {
    double slot_charge;
    size_t leaves;
    size_t met;   /* leaves so far */
    size_t rank;  /* of the last, counting down from `leaves` */
    bool is_tied; /* the next leaf shares that rank */
};

/* Returns the number of leaves. */
static size_t set_targets(struct drover_node *parent)
{
    double total = 0;
    for (size_t i = 0; i < parent->child_count; i++)
        if (parent->children[i]->ready_jobs || parent->children[i]->running_tasks)
            total += parent->children[i]->shares;
    size_t leaves = parent->child_count == 0;
    parent->due = parent->target;
    for (size_t i = 0; i < parent->child_count; i++) {
        struct drover_node *child = parent->children[i];
        bool counts = total > 0 && (child->ready_jobs || child->running_tasks);
        child->target = counts ? parent->target * child->shares / total : 0;
        leaves += set_targets(child);
    }
    return leaves;
}

static double charged(const struct walk *walk, const struct drover_node *node)
{
    return node->usage + walk->slot_charge * (double)node->running_slots;
}

/* Returns where the list now ends. */
static struct contender *list_children(const struct walk *walk, const struct drover_node *parent,
                                       struct contender *end)
{
    double shares = 0;
    for (size_t i = 0; i < parent->child_count; i++)
        shares += parent->children[i]->shares;
    for (size_t i = 0; i < parent->child_count; i++) {
        struct drover_node *child = parent->children[i];
        double usage = charged(walk, child);
        double level = child->shares > 0 ? INFINITY : 0;
        if (child->shares > 0 && usage > 0)
            level = (child->shares / shares) / (usage / charged(walk, parent));
        *end++ = (struct contender){ child, level };
    }
    return end;
}

static int by_falling_level(const void *a, const void *b)
{
    double left = ((const struct contender *)a)->level;
    double right = ((const struct contender *)b)->level;
    return (left < right) - (left > right);
}

static void rank_leaf(struct walk *walk, struct drover_node *leaf)
{
    if (!walk->is_tied)
        walk->rank = walk->leaves - walk->met;
    walk->met++;
    walk->is_tied = true;
    leaf->standing = (double)walk->rank / (double)walk->leaves;
}

/*
 * Of contenders that tie, the leaves share a rank with each other and with the best leaf under the
 * rest, whose children are pooled. The room from `end` on is free.
 */
static void rank_list(struct walk *walk, struct contender *next, struct contender *end)
{
    qsort(next, (size_t)(end - next), sizeof *next, by_falling_level);
    while (next < end) {
        double lowest_tie = next->level * (1 - TIE_TOLERANCE);
        struct contender *pool_end = end;
        for (; next < end && next->level >= lowest_tie; next++) {
            if (next->node->child_count)
                pool_end = list_children(walk, next->node, pool_end);
            else
                rank_leaf(walk, next->node);
        }
        if (pool_end > end)
            rank_list(walk, end, pool_end);
        walk->is_tied = false;
    }
}

void fair_tree_rank(struct drover_node *root, double slot_charge, struct contender *room)
{
    root->target = 1;
    struct walk walk = { .slot_charge = slot_charge, .leaves = set_targets(root) };
    rank_list(&walk, room, list_children(&walk, root, room));
}
