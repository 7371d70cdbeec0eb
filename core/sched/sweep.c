#include "sched/sweep.h"

#include <math.h>

#include "sched/ranking.h"

enum {
    MOST_SHAPES_RANKED = 2048,
    BEST_IN_WINDOW = 128,
    NEXT_IN_WINDOW = 64,
};

static struct shape *shape_of(struct sweep_entry *entry)
{
    return CONTAINER_OF(entry, struct shape, in_sweep);
}

void sweep_leave(struct sweep *sweep, struct shape *shape)
{
    struct sweep_entry *entry = &shape->in_sweep;
    if (!heap_holds(&entry->by_score))
        return;
    heap_remove(&sweep->by_score, &entry->by_score);
    TAILQ_REMOVE(&sweep->in_turn, entry, in_turn);
}

void sweep_enter(struct sweep *sweep, struct shape *shape, bool has_newcomer)
{
    struct sweep_entry *entry = &shape->in_sweep;
    if (!sweep->is_on || (heap_holds(&entry->by_score) && !has_newcomer))
        return;
    sweep_leave(sweep, shape);
    entry->by_score = (struct heap_node){ .key = entry->has_score ? -entry->score : INFINITY,
                                          .tie = shape->seats.items->job };
    heap_add(&sweep->by_score, &entry->by_score);
    if (has_newcomer)
        TAILQ_INSERT_HEAD(&sweep->in_turn, entry, in_turn);
    else
        TAILQ_INSERT_TAIL(&sweep->in_turn, entry, in_turn);
}

static void begin(struct backlog *backlog, int64_t now)
{
    struct sweep *sweep = &backlog->sweep;
    sweep->is_on = true;
    TAILQ_INIT(&sweep->in_turn);
    ranking_prepare(backlog, now);
    struct shape *shape;
    LIST_FOREACH(shape, &backlog->by_wait[0], in_state) {
        struct sweep_entry *entry = &shape->in_sweep;
        struct drover_rating unwanted;
        if (!entry->has_score)
            entry->score =
                ranking_score(backlog, bucket_head(shape->seats.items->bucket), now, &unwanted);
        entry->has_score = true;
        sweep_enter(sweep, shape, shape->has_newcomer);
    }
}

static void end(struct sweep *sweep)
{
    heap_clear(&sweep->by_score);
    sweep->is_on = false;
}

static void take(struct sweep *sweep, struct shape_window *window, struct sweep_entry *entry)
{
    *ARRAY_PUSH(window) = shape_of(entry);
    sweep_leave(sweep, shape_of(entry));
}

struct shape_window sweep_open_window(struct backlog *backlog, int64_t now)
{
    struct sweep *sweep = &backlog->sweep;
    struct shape_window window = { 0 };
    if (backlog->active_shapes <= MOST_SHAPES_RANKED) {
        end(sweep);
        return window;
    }
    if (!sweep->is_on || sweep->by_score.count == 0)
        begin(backlog, now);
    while (window.count < BEST_IN_WINDOW && sweep->by_score.count)
        take(sweep, &window,
             CONTAINER_OF(heap_first(&sweep->by_score), struct sweep_entry, by_score));
    while (window.count < BEST_IN_WINDOW + NEXT_IN_WINDOW && sweep->by_score.count)
        take(sweep, &window, TAILQ_FIRST(&sweep->in_turn));
    return window;
}

/* A shape that holds a reservation is met again in every window, as it is in every pass. */
bool sweep_close_window(struct sweep *sweep, struct shape_window *window, bool is_tried)
{
    bool has_more = window->count && is_tried && sweep->by_score.count;
    ARRAY_EACH(each, window) {
        struct shape *shape = *each;
        if (shape->seats.count && shape->wait == 0 && (!is_tried || shape->trial.has_reservation))
            sweep_enter(sweep, shape, shape->has_newcomer);
    }
    if (window->count && is_tried && !has_more)
        end(sweep);
    ARRAY_CLEAR(window);
    return has_more;
}
