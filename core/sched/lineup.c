#include "sched/lineup.h"

#include <stddef.h>

static bool is_before(const struct lineup_node *a, const struct lineup_node *b)
{
    return a->key < b->key || (a->key == b->key && a->tie < b->tie);
}

/* Scrambles the tie, as splitmix64 does, so that jobs in order make a balanced tree. */
static uint64_t weight_of(const struct lineup_node *node)
{
    uint64_t bits = (uint64_t)node->tie;
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

static struct lineup_node *refresh(struct lineup_node *node)
{
    node->shortest = node->duration;
    if (node->left && node->left->shortest < node->shortest)
        node->shortest = node->left->shortest;
    if (node->right && node->right->shortest < node->shortest)
        node->shortest = node->right->shortest;
    return node;
}

/* Everything in `left` comes before everything in `right`. */
static struct lineup_node *join(struct lineup_node *left, struct lineup_node *right)
{
    if (!left || !right)
        return left ? left : right;
    if (weight_of(left) > weight_of(right)) {
        left->right = join(left->right, right);
        return refresh(left);
    }
    right->left = join(left, right->left);
    return refresh(right);
}

/* Parts a tree into what comes before `at` and what comes after. `at` itself is left out. */
static void split(struct lineup_node *tree, const struct lineup_node *at,
                  struct lineup_node **before, struct lineup_node **after)
{
    if (!tree || tree == at) {
        *before = tree ? tree->left : NULL;
        *after = tree ? tree->right : NULL;
    } else if (is_before(tree, at)) {
        split(tree->right, at, &tree->right, after);
        *before = refresh(tree);
    } else {
        split(tree->left, at, before, &tree->left);
        *after = refresh(tree);
    }
}

bool lineup_holds(const struct lineup_node *node)
{
    return node->shortest > 0;
}

void lineup_add(struct lineup *lineup, struct lineup_node *node)
{
    struct lineup_node *before;
    struct lineup_node *after;
    split(lineup->root, node, &before, &after);
    node->left = NULL;
    node->right = NULL;
    lineup->root = join(join(before, refresh(node)), after);
}

void lineup_remove(struct lineup *lineup, struct lineup_node *node)
{
    struct lineup_node *before;
    struct lineup_node *after;
    split(lineup->root, node, &before, &after);
    lineup->root = join(before, after);
    node->shortest = 0;
}

struct lineup_node *lineup_first(const struct lineup *lineup)
{
    struct lineup_node *node = lineup->root;
    while (node && node->left)
        node = node->left;
    return node;
}

struct lineup_node *lineup_last(const struct lineup *lineup)
{
    struct lineup_node *node = lineup->root;
    while (node && node->right)
        node = node->right;
    return node;
}

static struct lineup_node *search(struct lineup_node *tree, const struct lineup_node *after,
                                  int64_t limit)
{
    if (!tree || tree->shortest >= limit)
        return NULL;
    if (is_before(after, tree)) {
        struct lineup_node *found = search(tree->left, after, limit);
        if (found)
            return found;
        if (tree->duration < limit)
            return tree;
    }
    return search(tree->right, after, limit);
}

struct lineup_node *lineup_next(const struct lineup *lineup, const struct lineup_node *after,
                                int64_t limit)
{
    return search(lineup->root, after, limit);
}
