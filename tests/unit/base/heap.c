#include "base/heap.h"

#include "support/chance.h"
#include "support/test.h"

enum {
    NODES = 100,
    DISTINCT_KEYS = 8, /* few, so that ties often decide */
    STEPS = 10000
};

struct entry {
    struct heap_node node;
    bool present;
};

/* Ties rise with the index, so the first of the lowest keys wins. */
static struct heap_node *lowest(struct entry *entries)
{
    struct heap_node *best = NULL;
    for (struct entry *entry = entries; entry < entries + NODES; entry++)
        if (entry->present && (!best || entry->node.key < best->key))
            best = &entry->node;
    return best;
}

static void toggle(struct heap *heap, struct entry *entry)
{
    entry->present = !entry->present;
    if (entry->present) {
        entry->node.key = (double)any_below(DISTINCT_KEYS);
        heap_add(heap, &entry->node);
    } else {
        heap_remove(heap, &entry->node);
    }
    assert_int_equal(heap_holds(&entry->node), entry->present);
}

TEST(heap_agrees_with_a_linear_search)
{
    struct entry entries[NODES] = { 0 };
    EACH_ROW(entry, entries)
        entry->node.tie = entry - entries;
    struct heap heap = { 0 };
    for (int step = 0; step < STEPS; step++) {
        struct heap_node *first = heap_first(&heap);
        toggle(&heap,
               first && one_in(4) ? CONTAINER_OF(first, struct entry, node) : &ANY_OF(entries));
        assert_ptr_equal(heap_first(&heap), lowest(entries));
    }
    heap_clear(&heap);
    assert_null(heap_first(&heap));
    EACH_ROW(entry, entries)
        assert_false(heap_holds(&entry->node));
}

TEST(removing_a_stranger_leaves_the_heap_alone)
{
    struct heap heap = { 0 };
    struct heap_node member = { .key = 1 };
    struct heap_node stranger = { 0 };
    heap_add(&heap, &member);
    heap_remove(&heap, &stranger);
    assert_ptr_equal(heap_first(&heap), &member);
    heap_clear(&heap);
}
