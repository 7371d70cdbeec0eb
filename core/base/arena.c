#include "base/arena.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    BLOCK_SIZE = 1000 /* the allocator has blocks of up to 1 KiB at hand */
};

char *arena_copy(struct arena *arena, const char *text)
{
    if (!text)
        return NULL;
    size_t size = strlen(text) + 1;
    if (size > arena->room) {
        arena->room = MAX(size, (size_t)BLOCK_SIZE);
        arena->free = xrealloc(NULL, arena->room);
        *ARRAY_PUSH(&arena->blocks) = arena->free;
    }
    char *copy = memcpy(arena->free, text, size);
    arena->free += size;
    arena->room -= size;
    return copy;
}

void arena_clear(struct arena *arena)
{
    ARRAY_EACH(block, &arena->blocks)
        free(*block);
    ARRAY_CLEAR(&arena->blocks);
    *arena = (struct arena){ 0 };
}
