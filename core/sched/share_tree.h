/*
 * The configured share tree with the ledger's accounts hung on it, for policies. Its nodes only
 * ever grow in number, so keeping it current is a matter of adding up.
 */
#ifndef DROVER_SCHED_SHARE_TREE_H
#define DROVER_SCHED_SHARE_TREE_H

#include "sched/backlog.h"

/* These are the SDK's services of the same names, and its header has their contracts. */
struct drover_tree *tree_create(const struct drover_config *config, const char *scope) NEVER_NULL;
void tree_destroy(struct drover_tree *tree);
bool tree_is_configured(const struct drover_config *config);
bool tree_update(struct drover_tree *tree, const struct drover_ledger *ledger, int64_t now);
size_t tree_size(const struct drover_tree *tree);
struct drover_node *tree_node(const struct drover_tree *tree, size_t index);
struct drover_node *tree_leaf(const struct drover_tree *tree, const struct drover_job *job);

/* The queue or host group whose usage it counts, or "global". */
const char *tree_scope(const struct drover_tree *tree) NEVER_NULL;

#endif
