#include "sched/sweep.h"

#include <math.h>
#include <sys/param.h>

#include "sched/ranking.h"

enum {
    MOST_SHAPES_RANKED = 2048,
    BEST_IN_WINDOW = 128,
    NEXT_IN_WINDOW = 64,
    SEATS_ESTIMATED = 4,
};

static struct shape *shape_of(struct sweep_entry *entry)
{
    return CONTAINER_OF(entry, struct shape, in_sweep);
}

void sweep_leave(struct sweep *sweep, struct shape *shape)
{
    struct sweep_entry *entry = &shape->in_sweep;
    if (entry->is_aside)
        TAILQ_REMOVE(&sweep->aside, entry, in_turn);
    entry->is_aside = false;
    if (!heap_holds(&entry->by_score))
        return;
    heap_remove(&sweep->by_score, &entry->by_score);
    TAILQ_REMOVE(&sweep->in_turn, entry, in_turn);
}

static void file_by_score(struct sweep *sweep, struct shape *shape)
{
    struct sweep_entry *entry = &shape->in_sweep;
    double key = entry->has_score ? -entry->score : INFINITY;
    heap_remove(&sweep->by_score, &entry->by_score);
    entry->by_score = (struct heap_node){ .key = entry->keeps_room ? -INFINITY : key,
                                          .tie = shape->seats.items->job };
    heap_add(&sweep->by_score, &entry->by_score);
}

void sweep_enter(struct sweep *sweep, struct shape *shape, bool has_newcomer)
{
    struct sweep_entry *entry = &shape->in_sweep;
    if (!sweep->is_on || (heap_holds(&entry->by_score) && !has_newcomer))
        return;
    sweep_leave(sweep, shape);
    file_by_score(sweep, shape);
    entry->is_outdated = has_newcomer;
    if (has_newcomer)
        TAILQ_INSERT_HEAD(&sweep->in_turn, entry, in_turn);
    else
        TAILQ_INSERT_TAIL(&sweep->in_turn, entry, in_turn);
}

void sweep_wake(struct sweep *sweep)
{
    while (!TAILQ_EMPTY(&sweep->aside))
        sweep_enter(sweep, shape_of(TAILQ_FIRST(&sweep->aside)), false);
}

/* Raises a shape's score to that of its last few seats, which are the ones that newcomers take. */
static void estimate(struct backlog *backlog, struct shape *shape, int64_t now)
{
    struct sweep_entry *entry = &shape->in_sweep;
    size_t count = shape->seats.count;
    for (size_t i = count - MIN(count, (size_t)SEATS_ESTIMATED); i < count; i++) {
        struct drover_rating unwanted;
        double score =
            ranking_score(backlog, bucket_head(shape->seats.items[i].bucket), now, &unwanted);
        entry->score = entry->has_score ? MAX(entry->score, score) : score;
        entry->has_score = true;
    }
}

/* For those beyond this window's turns, so that an urgent job among them is one of the best. */
static void estimate_newcomers(struct backlog *backlog, int64_t now)
{
    struct sweep *sweep = &backlog->sweep;
    struct sweep_entry *entry = TAILQ_FIRST(&sweep->in_turn);
    for (int i = 0; i < NEXT_IN_WINDOW && entry && entry->is_outdated; i++)
        entry = TAILQ_NEXT(entry, in_turn);
    if (entry && entry->is_outdated)
        ranking_prepare(backlog, now);
    for (; entry && entry->is_outdated; entry = TAILQ_NEXT(entry, in_turn)) {
        estimate(backlog, shape_of(entry), now);
        file_by_score(sweep, shape_of(entry));
        entry->is_outdated = false;
    }
}

static void end(struct sweep *sweep)
{
    sweep_wake(sweep);
    heap_clear(&sweep->by_score);
    sweep->is_on = false;
}

static void begin(struct backlog *backlog, int64_t now)
{
    struct sweep *sweep = &backlog->sweep;
    end(sweep);
    sweep->is_on = true;
    TAILQ_INIT(&sweep->in_turn);
    TAILQ_INIT(&sweep->aside);
    ranking_prepare(backlog, now);
    struct shape *shape;
    LIST_FOREACH(shape, &backlog->by_wait[0], in_state) {
        if (!shape->in_sweep.has_score || shape->has_newcomer)
            estimate(backlog, shape, now);
        sweep_enter(sweep, shape, shape->has_newcomer);
        shape->in_sweep.is_outdated = false;
    }
}

static struct sweep_entry *best_of(const struct sweep *sweep)
{
    return CONTAINER_OF(heap_first(&sweep->by_score), struct sweep_entry, by_score);
}

static void take(struct sweep *sweep, struct shape_window *window, struct sweep_entry *entry)
{
    *ARRAY_PUSH(window) = shape_of(entry);
    sweep_leave(sweep, shape_of(entry));
    shape_of(entry)->has_newcomer = false;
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
    estimate_newcomers(backlog, now);
    /* Were one left out, others would take its room, and the change of plan would wake them all. */
    while (sweep->by_score.count && best_of(sweep)->keeps_room)
        take(sweep, &window, best_of(sweep));
    for (int i = 0; i < BEST_IN_WINDOW && sweep->by_score.count; i++)
        take(sweep, &window, best_of(sweep));
    for (int i = 0; i < NEXT_IN_WINDOW && sweep->by_score.count; i++)
        take(sweep, &window, TAILQ_FIRST(&sweep->in_turn));
    return window;
}

static void set_aside(struct sweep *sweep, struct sweep_entry *entry)
{
    if (heap_holds(&entry->by_score))
        return;
    entry->is_aside = true;
    TAILQ_INSERT_TAIL(&sweep->aside, entry, in_turn);
}

static bool has_unparked_seat(const struct shape *shape)
{
    ARRAY_EACH(seat, &shape->seats)
        if (!seat->is_parked)
            return true;
    return false;
}

/* Returns whether it is to be tried again without a wake. */
static bool put_back(struct sweep *sweep, struct shape *shape, bool is_tried)
{
    if (shape->wait || !has_unparked_seat(shape))
        return false;
    bool stays = !is_tried || shape->trial.has_reservation;
    if (stays)
        sweep_enter(sweep, shape, shape->has_newcomer);
    else if (shape->trial.has_loose_bucket)
        set_aside(sweep, &shape->in_sweep);
    return stays;
}

bool sweep_close_window(struct sweep *sweep, struct shape_window *window, bool is_tried)
{
    bool has_others = window->count && sweep->by_score.count;
    size_t gone = 0;
    ARRAY_EACH(shape, window)
        gone += !put_back(sweep, *shape, is_tried);
    if (window->count && is_tried && !has_others)
        end(sweep);
    ARRAY_CLEAR(window);
    /* A plan may have stopped at a job that was only there by rotation, with better ones unseen. */
    return has_others && (is_tried || gone > 0);
}
