/* Many small texts that are all freed at once. A zeroed arena is empty. */
#ifndef DROVER_BASE_ARENA_H
#define DROVER_BASE_ARENA_H

#include "base/array.h"

struct arena {
    ARRAY_OF(char *) blocks;
    char *free; /* in the last of them */
    size_t room;
};

/* A copy that lasts until arena_clear. NULL gives NULL. */
char *arena_copy(struct arena *arena, const char *text);
void arena_clear(struct arena *arena);

#endif
