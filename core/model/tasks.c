#include "model/tasks.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#define RECORD struct task_range
SCHEMA(task_range, FIELD(1, first), FIELD(2, last), FIELD(3, step));
#undef RECORD

#define RECORD struct task_span
SCHEMA(task_span, FIELD(1, first), FIELD(2, last), FIELD(3, flags));
#undef RECORD

#define RECORD struct task_map
SCHEMA(task_map, FIELD(1, step), LIST(2, spans, task_span_schema));
#undef RECORD

static const char *activity_letters(int64_t flags)
{
    if (flags & TASK_FINISHED)
        return "z";
    if (!(flags & TASK_RUNNING))
        return (flags & TASK_RESTARTED) && !(flags & TASK_BLOCKERS) ? "q" : "qw";
    if (flags & TASK_SUSPENDED)
        return "s";
    if (flags & TASK_SUSPENSIONS & ~TASK_OVERLOADED)
        return "S";
    return flags & TASK_OVERLOADED ? "T" : "r";
}

const char *task_preemption_cause(int64_t flags)
{
    if (flags & TASK_OFF_DUTY)
        return "by its queue's calendar";
    if (flags & TASK_SUBORDINATED)
        return "for a busy superior queue";
    if (flags & TASK_OVERLOADED)
        return "by a suspend threshold";
    return flags & TASK_DISPLACED ? "to leave its slots to a superior queue" : NULL;
}

struct label task_state_letters(int64_t flags)
{
    struct label label;
    char *end = label.text;
    if (flags & TASK_DELETING)
        *end++ = 'd';
    if (flags & TASK_ERROR)
        *end++ = 'E';
    if (flags & TASK_HOLDS)
        *end++ = 'h';
    if ((flags & TASK_RESTARTED) && !(flags & TASK_ERROR))
        *end++ = 'R';
    const char *activity = activity_letters(flags);
    memcpy(end, activity, strlen(activity) + 1);
    return label;
}

struct task_range task_range_single(int64_t task)
{
    return (struct task_range){ .first = task, .last = task, .step = 1 };
}

static int64_t take_number(const char **text)
{
    if (**text < '0' || **text > '9')
        return 0;
    char *end;
    int64_t number = strtoll(*text, &end, 10);
    *text = end;
    return number;
}

int task_range_parse(const char *text, struct task_range *range, struct drover_error *err)
{
    const char *next = text;
    struct task_range read = task_range_single(take_number(&next));
    if (*next == '-' || *next == ':') {
        next++;
        read.last = take_number(&next);
    }
    if (*next == ':') {
        next++;
        read.step = take_number(&next);
    }
    if (*next || !task_range_is_valid(&read))
        return INVALID(err,
                       "\"%s\" is not a task range; write FIRST[-LAST[:STEP]], in rising order, "
                       "with task numbers from 1 to %" PRId64,
                       text, TASK_MAX);
    *range = read;
    return 0;
}

bool task_range_is_valid(const struct task_range *range)
{
    return range->first >= 1 && range->first <= range->last && range->last <= TASK_MAX &&
           range->step >= 1 && range->step <= TASK_MAX;
}

int64_t task_range_count(const struct task_range *range)
{
    return range->step ? (range->last - range->first) / range->step + 1 : 0;
}

bool task_range_contains(const struct task_range *range, int64_t task)
{
    return range->step && task >= range->first && task <= range->last &&
           (task - range->first) % range->step == 0;
}

struct label task_range_format(const struct task_range *range)
{
    return label_format("%" PRId64 "-%" PRId64 ":%" PRId64, range->first, range->last, range->step);
}

struct label task_range_format_short(const struct task_range *range)
{
    if (task_range_count(range) == 1)
        return label_format("%" PRId64, range->first);
    return task_range_format(range);
}

struct task_map task_map_create(const struct task_range *range, int64_t flags)
{
    struct task_map map = { .step = range->step };
    task_map_put(&map, range->first, range->first + (task_range_count(range) - 1) * range->step,
                 flags);
    return map;
}

void task_map_clear(struct task_map *map)
{
    ARRAY_CLEAR(&map->spans);
}

struct task_range task_map_range(const struct task_map *map, const struct task_span *span)
{
    return (struct task_range){ .first = span->first, .last = span->last, .step = map->step };
}

int64_t task_map_count(const struct task_map *map)
{
    int64_t count = 0;
    ARRAY_EACH(span, &map->spans)
        count += (span->last - span->first) / map->step + 1;
    return count;
}

bool task_map_lies_in(const struct task_map *map, const struct task_range *range)
{
    int64_t reached = 0;
    ARRAY_EACH(span, &map->spans) {
        if (span->first <= reached || span->last < span->first ||
            !task_range_contains(range, span->first) || !task_range_contains(range, span->last))
            return false;
        reached = span->last;
    }
    return map->step == range->step;
}

int64_t task_map_first_without(const struct task_map *map, int64_t flags)
{
    ARRAY_EACH(span, &map->spans)
        if (!(span->flags & flags))
            return span->first;
    return 0;
}

/* The index of the first span that ends at or after `task`. */
static size_t find_span(const struct task_map *map, int64_t task)
{
    size_t low = 0;
    for (size_t high = map->spans.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (map->spans.items[middle].last < task)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const struct task_span *task_map_span_from(const struct task_map *map, int64_t task)
{
    size_t index = find_span(map, task);
    return index < map->spans.count ? &map->spans.items[index] : NULL;
}

int64_t task_map_get(const struct task_map *map, int64_t task)
{
    size_t index = find_span(map, task);
    if (index == map->spans.count)
        return -1;
    struct task_range range = task_map_range(map, &map->spans.items[index]);
    return task_range_contains(&range, task) ? map->spans.items[index].flags : -1;
}

/* Makes sure that no span reaches across `task`. Returns the index of the first from there on. */
static size_t split_before(struct task_map *map, int64_t task)
{
    size_t index = find_span(map, task);
    if (index >= map->spans.count || map->spans.items[index].first >= task)
        return index;
    struct task_span *left = &map->spans.items[index];
    struct task_span right = *left;
    left->last = left->first + (task - 1 - left->first) / map->step * map->step;
    right.first = left->last + map->step;
    *ARRAY_INSERT(&map->spans, index + 1) = right;
    return index + 1;
}

static void erase_spans(struct task_map *map, size_t from, size_t to)
{
    if (from >= to || !map->spans.items)
        return;
    struct task_span *spans = map->spans.items;
    memmove(&spans[from], &spans[to], (map->spans.count - to) * sizeof *spans);
    map->spans.count -= to - from;
}

/* Merges like neighbours among the spans from the one before `from` to the one at `to`. */
static void merge_around(struct task_map *map, size_t from, size_t to)
{
    struct task_span *spans = map->spans.items;
    size_t end = MIN(to + 1, map->spans.count);
    size_t kept = from ? from - 1 : 0;
    for (size_t i = kept + 1; i < end; i++) {
        if (spans[kept].flags == spans[i].flags && spans[kept].last + map->step == spans[i].first)
            spans[kept].last = spans[i].last;
        else
            spans[++kept] = spans[i];
    }
    erase_spans(map, kept + 1, end);
}

void task_map_remove(struct task_map *map, int64_t first, int64_t last)
{
    size_t from = split_before(map, first);
    erase_spans(map, from, split_before(map, last + 1));
    merge_around(map, from, from);
}

void task_map_put(struct task_map *map, int64_t first, int64_t last, int64_t flags)
{
    task_map_remove(map, first, last);
    size_t index = find_span(map, first);
    *ARRAY_INSERT(&map->spans, index) =
        (struct task_span){ .first = first, .last = last, .flags = flags };
    merge_around(map, index, index + 1);
}

void task_map_change(struct task_map *map, int64_t first, int64_t last, int64_t set, int64_t clear)
{
    size_t from = split_before(map, first);
    size_t to = split_before(map, last + 1);
    for (size_t i = from; i < to; i++)
        map->spans.items[i].flags = (map->spans.items[i].flags & ~clear) | set;
    merge_around(map, from, to);
}

static int64_t greatest_common_divisor(int64_t a, int64_t b)
{
    return b ? greatest_common_divisor(b, a % b) : a;
}

struct task_range task_range_intersect(const struct task_range *span,
                                       const struct task_range *range)
{
    const struct task_range *coarse = span->step >= range->step ? span : range;
    const struct task_range *fine = coarse == span ? range : span;
    int64_t period = fine->step / greatest_common_divisor(coarse->step, fine->step);
    int64_t step = coarse->step * period;
    int64_t low = MAX(span->first, range->first);
    int64_t high = MIN(span->last, range->last);

    int64_t task = low + (coarse->step - (low - coarse->first) % coarse->step) % coarse->step;
    for (int64_t tried = 0; tried < period && task <= high; tried++, task += coarse->step)
        if (task_range_contains(fine, task))
            return (struct task_range){ task, task + (high - task) / step * step, step };
    return (struct task_range){ 0 };
}

int task_map_select(const struct task_map *map, const struct task_range *range,
                    struct task_map *selected)
{
    *selected = (struct task_map){ .step = map->step };
    int64_t scattered = 0;
    for (size_t i = find_span(map, range->first); i < map->spans.count; i++) {
        const struct task_span *span = &map->spans.items[i];
        if (span->first > range->last)
            break;
        struct task_range whole = task_map_range(map, span);
        struct task_range both = task_range_intersect(&whole, range);
        if (both.step == map->step) {
            task_map_put(selected, both.first, both.last, span->flags);
            continue;
        }
        scattered += task_range_count(&both);
        if (scattered > TASK_MAX_SCATTERED) {
            task_map_clear(selected);
            return -1;
        }
        for (int64_t task = both.first; both.step && task <= both.last; task += both.step)
            task_map_put(selected, task, task, span->flags);
    }
    return 0;
}
