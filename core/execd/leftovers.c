#include "execd/leftovers.h"

#include "wire/spool.h"

enum {
    KEEP_MS = 100 /* after the last run has ended */
};

struct leftover {
    int64_t run;
    int64_t uid;
};

static void remove_all(uv_timer_t *timer)
{
    struct execd *execd = CONTAINER_OF(timer, struct execd, tidying);
    ARRAY_EACH(leftover, &execd->leftovers)
        spool_remove(execd->daemon.root, leftover->run);
    ARRAY_CLEAR(&execd->leftovers);
}

void leftovers_add(struct execd *execd, int64_t run, int64_t uid)
{
    uv_timer_start(&execd->tidying, remove_all, KEEP_MS, 0);
    *ARRAY_PUSH(&execd->leftovers) = (struct leftover){ run, uid };
}

int leftovers_claim(struct execd *execd, int64_t run, int64_t uid, struct drover_error *err)
{
    if (execd->leftovers.count == 0)
        return spool_claim(execd->daemon.root, run, err);
    const struct leftover *last = &execd->leftovers.items[--execd->leftovers.count];
    return spool_reclaim(execd->daemon.root, last->run, run, last->uid == uid, err);
}

void leftovers_stop(struct execd *execd)
{
    remove_all(&execd->tidying);
    uv_close((uv_handle_t *)&execd->tidying, NULL);
}
