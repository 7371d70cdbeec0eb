#include "master/conveyor.h"

#include <stdbool.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/queue.h>
#include <uv.h>

#include "base/buffer.h"

enum {
    CRATE_SIZE = 64 * 1024,
    MOST_CRATES = 512
};

struct item {
    uint64_t size;
    char data[];
};

/* Items travel many at a time, so that the threads seldom meet. */
struct crate {
    struct buffer items;
    STAILQ_ENTRY(crate) in_queue;
};

struct conveyor {
    const struct conveyor_stages *stages;
    void *context;
    bool has_thread;
    struct buffer open; /* the maker's */

    uv_mutex_t lock; /* for what follows */
    uv_cond_t changed;
    STAILQ_HEAD(, crate) crates;
    size_t crate_count;
    bool is_complete;
};

static size_t room_for(size_t size)
{
    return roundup(sizeof(struct item) + size, sizeof(struct item));
}

static void unload(const struct conveyor *conveyor, struct crate *crate)
{
    for (size_t offset = 0; offset < crate->items.size;) {
        const struct item *item = (const struct item *)(crate->items.data + offset);
        conveyor->stages->take(conveyor->context, item->data, item->size);
        offset += room_for(item->size);
    }
    buffer_clear(&crate->items);
    free(crate);
}

static void send_off(struct conveyor *conveyor, bool is_last)
{
    struct crate *crate = xalloc(sizeof *crate);
    crate->items = conveyor->open;
    conveyor->open = (struct buffer){ 0 };
    if (!conveyor->has_thread) {
        unload(conveyor, crate);
        return;
    }
    uv_mutex_lock(&conveyor->lock);
    while (conveyor->crate_count == MOST_CRATES)
        uv_cond_wait(&conveyor->changed, &conveyor->lock);
    STAILQ_INSERT_TAIL(&conveyor->crates, crate, in_queue);
    conveyor->crate_count++;
    conveyor->is_complete = is_last;
    uv_cond_signal(&conveyor->changed);
    uv_mutex_unlock(&conveyor->lock);
}

/* Waits for a crate. NULL after the last. */
static struct crate *receive(struct conveyor *conveyor)
{
    uv_mutex_lock(&conveyor->lock);
    while (conveyor->crate_count == 0 && !conveyor->is_complete)
        uv_cond_wait(&conveyor->changed, &conveyor->lock);
    struct crate *crate = STAILQ_FIRST(&conveyor->crates);
    if (crate) {
        STAILQ_REMOVE_HEAD(&conveyor->crates, in_queue);
        conveyor->crate_count--;
        uv_cond_signal(&conveyor->changed);
    }
    uv_mutex_unlock(&conveyor->lock);
    return crate;
}

void *conveyor_add(struct conveyor *conveyor, size_t size)
{
    size_t room = room_for(size);
    if (conveyor->open.size + room > CRATE_SIZE)
        send_off(conveyor, false);
    if (!conveyor->open.data)
        buffer_reserve(&conveyor->open, CRATE_SIZE);
    struct item *item = (struct item *)buffer_reserve(&conveyor->open, room);
    buffer_grew(&conveyor->open, room);
    item->size = size;
    return item->data;
}

static void make_all(void *context)
{
    struct conveyor *conveyor = context;
    conveyor->stages->make(conveyor->context, conveyor);
    send_off(conveyor, true);
}

void conveyor_run(const struct conveyor_stages *stages, void *context)
{
    struct conveyor conveyor = { .stages = stages, .context = context, .has_thread = true };
    STAILQ_INIT(&conveyor.crates);
    uv_mutex_init(&conveyor.lock);
    uv_cond_init(&conveyor.changed);
    uv_thread_t thread;
    if (uv_thread_create(&thread, make_all, &conveyor) == 0) {
        for (struct crate *crate; (crate = receive(&conveyor));)
            unload(&conveyor, crate);
        uv_thread_join(&thread);
    } else {
        conveyor.has_thread = false;
        make_all(&conveyor);
    }
    uv_cond_destroy(&conveyor.changed);
    uv_mutex_destroy(&conveyor.lock);
}
