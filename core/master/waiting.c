#include "master/waiting.h"

enum {
    NO_TASK,
    FREE_TASK,
    HELD_TASK,
    SHARED_COUNT
};

static struct task_span free_task = { .first = 1, .last = 1 };
static struct task_span held_task = { .first = 1, .last = 1, .flags = TASK_HOLD_USER };

static const struct task_map shared[SHARED_COUNT] = {
    [NO_TASK] = { .step = 1 },
    [FREE_TASK] = { .step = 1, .spans = { &free_task, 1 } },
    [HELD_TASK] = { .step = 1, .spans = { &held_task, 1 } },
};

static bool is_shared(const struct task_map *map)
{
    return map == &shared[NO_TASK] || map == &shared[FREE_TASK] || map == &shared[HELD_TASK];
}

/* NULL if there is none. */
static const struct task_map *shared_equal_of(const struct task_map *map)
{
    const struct task_span *span = map->spans.items;
    if (map->step != 1 || map->spans.count > 1)
        return NULL;
    if (map->spans.count == 0)
        return &shared[NO_TASK];
    if (span->last != 1 || (span->flags & ~TASK_HOLD_USER))
        return NULL;
    return &shared[span->flags ? HELD_TASK : FREE_TASK];
}

const struct task_map *waiting_none(void)
{
    return &shared[NO_TASK];
}

const struct task_map *waiting_adopt(struct task_map map)
{
    struct task_map *own = xalloc(sizeof *own);
    *own = map;
    return waiting_share(own);
}

struct task_map *waiting_make_own(const struct task_map *map)
{
    if (!is_shared(map))
        return (struct task_map *)map;
    struct task_map *own = xalloc(sizeof *own);
    record_copy(&task_map_schema, own, map);
    return own;
}

const struct task_map *waiting_share(const struct task_map *map)
{
    const struct task_map *equal = shared_equal_of(map);
    if (!equal)
        return map;
    waiting_release(map);
    return equal;
}

void waiting_release(const struct task_map *map)
{
    if (is_shared(map))
        return;
    struct task_map *own = (struct task_map *)map;
    task_map_clear(own);
    free(own);
}
