/* A host's cores and NUMA nodes, as its topology sensor reports them. */
#ifndef DROVER_MODEL_LAYOUT_H
#define DROVER_MODEL_LAYOUT_H

#include "model/binding.h"

struct numa_node {
    int64_t number; /* the kernel's */
    int64_t bytes;
};

struct core {
    struct core_place place;
    size_t node;          /* an index into the layout's nodes */
    struct integers cpus; /* none if the execd may not use the core */
};

/* A zeroed one is unknown. */
struct layout {
    ARRAY_OF(struct core) cores; /* by socket */
    ARRAY_OF(struct numa_node) nodes;
};

/*
 * Reads a word "NODE:BYTES" for each node, and a word "SOCKET:NODE:CPU,..." for each core. After
 * success the caller clears the layout.
 */
int layout_parse(const char *nodes, const char *cores, struct layout *layout,
                 struct drover_error *err);
void layout_clear(struct layout *layout);

/* The index of a core, or of the node with that number; -1 if there is none. */
int64_t layout_find_core(const struct layout *layout, struct core_place place);
int64_t layout_find_node(const struct layout *layout, int64_t number);

/* Sets the flag, of one for each core, of those that have a capital C in a topology mask. */
void layout_mark_mask(const struct layout *layout, const char *mask, bool *flags);

#endif
