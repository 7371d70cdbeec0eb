#include "net/vigil.h"

#include <stdlib.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/memory.h"

struct vigil {
    uv_poll_t poll;
    uv_timer_t timer;
    int open_handles;
    vigil_over *over;
    void *owner;
};

static void on_closed(uv_handle_t *handle)
{
    struct vigil *vigil = handle->data;
    if (--vigil->open_handles == 0)
        free(vigil);
}

void vigil_cancel(struct vigil *vigil)
{
    if (!vigil)
        return;
    uv_close((uv_handle_t *)&vigil->poll, on_closed);
    uv_close((uv_handle_t *)&vigil->timer, on_closed);
}

static void end(struct vigil *vigil, bool timed_out)
{
    vigil_cancel(vigil);
    vigil->over(vigil->owner, timed_out);
}

static void on_ready(uv_poll_t *poll, int status, int events)
{
    (void)status; /* the owner learns of an error when it uses the descriptor */
    (void)events;
    end(poll->data, false);
}

static void on_timeout(uv_timer_t *timer)
{
    end(timer->data, true);
}

struct vigil *vigil_keep(uv_loop_t *loop, int fd, int events, int64_t deadline, vigil_over *over,
                         void *owner)
{
    struct vigil *vigil = xalloc(sizeof *vigil);
    *vigil = (struct vigil){ .open_handles = 2, .over = over, .owner = owner };
    uv_poll_init(loop, &vigil->poll, fd);
    uv_timer_init(loop, &vigil->timer);
    vigil->poll.data = vigil;
    vigil->timer.data = vigil;
    int64_t left = deadline - clock_monotonic();
    uv_poll_start(&vigil->poll, events, on_ready);
    uv_timer_start(&vigil->timer, on_timeout, (uint64_t)MAX(left, 0), 0);
    return vigil;
}
