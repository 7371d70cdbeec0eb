#include "net/pacer.h"

#include <stdlib.h>

#include "base/clock.h"

enum {
    TURN_MICROSECONDS = 1000
};

struct pacer {
    uv_idle_t turn;
    TAILQ_HEAD(, paced_step) line;
};

struct pacer *pacer_create(uv_loop_t *loop)
{
    struct pacer *pacer = xalloc(sizeof *pacer);
    TAILQ_INIT(&pacer->line);
    uv_idle_init(loop, &pacer->turn);
    return pacer;
}

static void free_pacer(uv_handle_t *handle)
{
    free(CONTAINER_OF(handle, struct pacer, turn));
}

void pacer_destroy(struct pacer *pacer)
{
    uv_close((uv_handle_t *)&pacer->turn, free_pacer);
}

static void take_turn(uv_idle_t *handle)
{
    struct pacer *pacer = CONTAINER_OF(handle, struct pacer, turn);
    int64_t end = clock_microseconds() + TURN_MICROSECONDS;
    while (!TAILQ_EMPTY(&pacer->line) && clock_microseconds() < end) {
        struct paced_step *step = TAILQ_FIRST(&pacer->line);
        pacer_remove(step);
        step->take(step);
    }
    if (TAILQ_EMPTY(&pacer->line))
        uv_idle_stop(handle);
}

void pacer_add(struct pacer *pacer, struct paced_step *step, bool goes_first)
{
    step->pacer = pacer;
    if (goes_first)
        TAILQ_INSERT_HEAD(&pacer->line, step, in_line);
    else
        TAILQ_INSERT_TAIL(&pacer->line, step, in_line);
    uv_idle_start(&pacer->turn, take_turn);
}

void pacer_remove(struct paced_step *step)
{
    if (step->pacer)
        TAILQ_REMOVE(&step->pacer->line, step, in_line);
    step->pacer = NULL;
}
