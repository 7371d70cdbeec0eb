/*
 * Task numbers and task states. Every job is a range of tasks; one that is no array has only
 * task 1. Tasks that are alike share a span, so ten million of them cost what one does.
 */
#ifndef DROVER_MODEL_TASKS_H
#define DROVER_MODEL_TASKS_H

#include "base/error.h"
#include "base/record.h"
#include "base/units.h"

#define TASK_MAX INT64_C(2147483647)

/* A job's spans are written, listed and deleted together, so it may have only so many. */
enum {
    TASK_MAX_SPANS = 25000
};

/* These values are stored, and so are fixed. */
enum task_flag {
    TASK_HOLD_USER = 1 << 0,
    TASK_HOLD_OPERATOR = 1 << 1,
    TASK_HOLD_SYSTEM = 1 << 2,
    TASK_HOLD_ARRAY = 1 << 3, /* -hold_jid_ad */
    TASK_ERROR = 1 << 4,
    TASK_RESTARTED = 1 << 5,
    TASK_SUSPENDED = 1 << 6,
    TASK_DELETING = 1 << 7,
    TASK_REQUEUING = 1 << 8,
    /* The rest follow from other state, and appear only in listings. */
    TASK_RUNNING = 1 << 9,
    TASK_HOLD_JOB = 1 << 10,  /* -hold_jid */
    TASK_HOLD_TIME = 1 << 11, /* -a */
    TASK_QUEUE_SUSPENDED = 1 << 12,
    TASK_FINISHED = 1 << 13,
    /* These are stored again. */
    TASK_HOLD_CONDITION = 1 << 14, /* -depend is false */
    TASK_UNMEETABLE = 1 << 15,     /* and always will be */
    TASK_SUBORDINATED = 1 << 16,   /* a superior queue suspends its whole queue */
    TASK_DISPLACED = 1 << 17,      /* slot-wise subordination has no room for it */
    TASK_OFF_DUTY = 1 << 18,       /* a calendar suspends its queue */
    TASK_OVERLOADED = 1 << 19,     /* a suspend threshold has stopped it */
    TASK_EVICTED = 1 << 20,        /* with TASK_REQUEUING: in place of one of those four */
    TASK_CHECKPOINTED = 1 << 24,   /* it has a checkpoint to resume from */
};

enum {
    TASK_MANUAL_HOLDS = TASK_HOLD_USER | TASK_HOLD_OPERATOR | TASK_HOLD_SYSTEM,
    TASK_HOLDS = TASK_MANUAL_HOLDS | TASK_HOLD_ARRAY | TASK_HOLD_JOB | TASK_HOLD_CONDITION,
    TASK_BLOCKERS = TASK_HOLDS | TASK_ERROR,
    TASK_PREEMPTIONS = TASK_SUBORDINATED | TASK_DISPLACED | TASK_OFF_DUTY | TASK_OVERLOADED,
    TASK_SUSPENSIONS = TASK_SUSPENDED | TASK_QUEUE_SUSPENDED | TASK_PREEMPTIONS,
};

/* first, first + step, ... up to last. A zeroed range is empty. */
struct task_range {
    int64_t first;
    int64_t last;
    int64_t step;
};

struct task_span {
    int64_t first;
    int64_t last;
    int64_t flags;
};

/* The flags of some of one array's tasks: spans in order, with like neighbours merged. */
struct task_map {
    int64_t step;
    ARRAY_OF(struct task_span) spans;
};

extern const struct schema task_range_schema;
extern const struct schema task_map_schema;

/* Grid Engine's letters for a state, such as "hqw" or "Rr". */
struct label task_state_letters(int64_t flags);
/* Words to follow "suspended", for the weightiest of its TASK_PREEMPTIONS; NULL if it has none. */
const char *task_preemption_cause(int64_t flags);

struct task_range task_range_single(int64_t task);
/* Reads "N", "A-B" or "A-B:STEP", and "A:B" as some clients write it. */
int task_range_parse(const char *text, struct task_range *range, struct drover_error *err);
bool task_range_is_valid(const struct task_range *range);
int64_t task_range_count(const struct task_range *range);
bool task_range_contains(const struct task_range *range, int64_t task);
/* The tasks that are in both of two valid ranges. They are evenly spaced, so they form a range. */
struct task_range task_range_intersect(const struct task_range *span,
                                       const struct task_range *range);
/* "1-9:2". */
struct label task_range_format(const struct task_range *range);
/* The same, but "3" for a single task. */
struct label task_range_format_short(const struct task_range *range);

/* Makes a map of every task in a valid range. */
struct task_map task_map_create(const struct task_range *range, int64_t flags);
void task_map_clear(struct task_map *map);
struct task_range task_map_range(const struct task_map *map, const struct task_span *span);
int64_t task_map_count(const struct task_map *map);
/* Whether a map from elsewhere is in order, and holds only tasks of a valid range. */
bool task_map_lies_in(const struct task_map *map, const struct task_range *range);
/* The lowest task that has none of `flags`, or 0. */
int64_t task_map_first_without(const struct task_map *map, int64_t flags);
/* A task's flags, or -1 if it is not in the map. */
int64_t task_map_get(const struct task_map *map, int64_t task);

/* Runs the statement that follows for each span that reaches between two numbers. */
#define TASK_MAP_EACH(span, map, low, high)                                                     \
    for (const struct task_span *(span) = task_map_span_from(map, low);                         \
         (span) && (span) < (map)->spans.items + (map)->spans.count && (span)->first <= (high); \
         (span)++)
/* The first span that ends at or after a number, or NULL. */
const struct task_span *task_map_span_from(const struct task_map *map, int64_t task);

/* Adds or overwrites the tasks from `first` to `last`, which both belong to the array. */
void task_map_put(struct task_map *map, int64_t first, int64_t last, int64_t flags);
/* These act on whichever tasks in the map lie between any two numbers. */
void task_map_remove(struct task_map *map, int64_t first, int64_t last);
void task_map_change(struct task_map *map, int64_t first, int64_t last, int64_t set, int64_t clear);

/*
 * Fills `*selected` with the map's tasks that are in `range`. Returns -1, leaving it empty, if the
 * range skips tasks and would take more than TASK_MAX_SCATTERED of them one by one.
 */
enum {
    TASK_MAX_SCATTERED = 10000
};
int task_map_select(const struct task_map *map, const struct task_range *range,
                    struct task_map *selected);

#endif
