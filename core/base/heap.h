/* A priority queue of nodes that are embedded in their owners, and can leave from any position. */
#ifndef DROVER_BASE_HEAP_H
#define DROVER_BASE_HEAP_H

#include <stdbool.h>
#include <stdint.h>

#include "base/array.h"

/* Lower keys come first, then lower ties. Both stay fixed while the node is in a heap. */
struct heap_node {
    double key;
    int64_t tie;
    size_t position; /* counted from 1; 0 when the node is in no heap */
};

/* A zeroed heap is empty. */
struct heap {
    ARRAY_MEMBERS(struct heap_node *);
};

bool heap_holds(const struct heap_node *node);
void heap_add(struct heap *heap, struct heap_node *node);
/* Does nothing to a node that is in no heap. */
void heap_remove(struct heap *heap, struct heap_node *node);
/* The first node, or NULL. */
struct heap_node *heap_first(const struct heap *heap);
/* Takes every node out and frees the heap's storage. */
void heap_clear(struct heap *heap);

#endif
