#include "base/heap.h"

static bool precedes(const struct heap_node *a, const struct heap_node *b)
{
    return a->key != b->key ? a->key < b->key : a->tie < b->tie;
}

static struct heap_node *at(const struct heap *heap, size_t position)
{
    return heap->items[position - 1];
}

static void place(struct heap *heap, struct heap_node *node, size_t position)
{
    heap->items[position - 1] = node;
    node->position = position;
}

/* Moves `node` up or down from `position` to where it belongs. */
static void settle(struct heap *heap, struct heap_node *node, size_t position)
{
    for (; position > 1 && precedes(node, at(heap, position / 2)); position /= 2)
        place(heap, at(heap, position / 2), position);
    for (size_t child = 2 * position; child <= heap->count; child = 2 * position) {
        if (child < heap->count && precedes(at(heap, child + 1), at(heap, child)))
            child++;
        if (!precedes(at(heap, child), node))
            break;
        place(heap, at(heap, child), position);
        position = child;
    }
    place(heap, node, position);
}

bool heap_holds(const struct heap_node *node)
{
    return node->position != 0;
}

void heap_add(struct heap *heap, struct heap_node *node)
{
    *ARRAY_PUSH(heap) = node;
    settle(heap, node, heap->count);
}

void heap_remove(struct heap *heap, struct heap_node *node)
{
    if (!heap_holds(node))
        return;
    struct heap_node *last = heap->items[--heap->count];
    if (last != node)
        settle(heap, last, node->position);
    node->position = 0;
}

struct heap_node *heap_first(const struct heap *heap)
{
    return heap->count ? heap->items[0] : NULL;
}

void heap_clear(struct heap *heap)
{
    ARRAY_EACH(node, heap)
        (*node)->position = 0;
    ARRAY_CLEAR(heap);
}
