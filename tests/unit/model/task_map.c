/* The map of spans against an array that has one entry for each task number. */
#include "model/tasks.h"

#include "support/chance.h"
#include "support/test.h"

enum {
    NUMBERS = 90,
    LARGEST_STEP = 6,
    FLAG_SETS = 4, /* few, so that neighbours are often alike */
    ABSENT = -1,
    ARRAYS = 150,
    STEPS = 40,
};

struct pair {
    struct task_range array;
    struct task_map map;
    int64_t flags[NUMBERS];
};

static struct task_range any_range(void)
{
    struct task_range range = { .first = any_between(1, NUMBERS - 1) };
    range.last = any_between(range.first, NUMBERS - 1);
    range.step = any_between(1, LARGEST_STEP);
    return range;
}

static bool is_in(const struct task_range *range, int64_t task)
{
    for (int64_t member = range->first; member <= range->last; member += range->step)
        if (member == task)
            return true;
    return false;
}

static void assert_spans_are_merged(const struct task_map *map)
{
    const struct task_span *before = NULL;
    ARRAY_EACH(span, &map->spans) {
        assert_true(span->first <= span->last);
        assert_int_equal((span->last - span->first) % map->step, 0);
        if (before) {
            assert_true(before->last < span->first);
            assert_false(before->flags == span->flags && before->last + map->step == span->first);
        }
        before = span;
    }
}

static void assert_holds(const struct task_map *map, const int64_t *flags)
{
    int64_t first_unheld = 0;
    for (int64_t task = NUMBERS - 1; task >= 0; task--) {
        assert_int_equal(task_map_get(map, task), flags[task]);
        if (flags[task] != ABSENT && !(flags[task] & TASK_HOLD_USER))
            first_unheld = task;
    }
    assert_int_equal(task_map_first_without(map, TASK_HOLD_USER), first_unheld);
    assert_spans_are_merged(map);
}

static void put_some(struct pair *pair)
{
    int64_t count = task_range_count(&pair->array);
    int64_t from = any_between(0, count - 1);
    int64_t first = pair->array.first + from * pair->array.step;
    int64_t last = pair->array.first + any_between(from, count - 1) * pair->array.step;
    int64_t flags = any_between(0, FLAG_SETS - 1);
    task_map_put(&pair->map, first, last, flags);
    for (int64_t task = first; task <= last; task += pair->array.step)
        pair->flags[task] = flags;
}

static void remove_some(struct pair *pair)
{
    struct task_range range = any_range();
    task_map_remove(&pair->map, range.first, range.last);
    for (int64_t task = range.first; task <= range.last; task++)
        pair->flags[task] = ABSENT;
}

static void change_some(struct pair *pair)
{
    struct task_range range = any_range();
    int64_t set = any_between(0, FLAG_SETS - 1);
    int64_t clear = any_between(0, FLAG_SETS - 1);
    task_map_change(&pair->map, range.first, range.last, set, clear);
    for (int64_t task = range.first; task <= range.last; task++)
        if (pair->flags[task] != ABSENT)
            pair->flags[task] = (pair->flags[task] & ~clear) | set;
}

static void select_some(struct pair *pair)
{
    struct task_range range = any_range();
    int64_t expected[NUMBERS];
    for (int64_t task = 0; task < NUMBERS; task++)
        expected[task] = is_in(&range, task) ? pair->flags[task] : ABSENT;
    struct task_map selected;
    assert_int_equal(task_map_select(&pair->map, &range, &selected), 0);
    assert_holds(&selected, expected);
    task_map_clear(&selected);
}

TEST(task_map_agrees_with_an_entry_for_each_task)
{
    static void (*const actions[])(struct pair *) = { put_some, remove_some, change_some,
                                                      select_some };
    for (int array = 0; array < ARRAYS; array++) {
        struct pair pair = { .array = any_range() };
        pair.map = task_map_create(&pair.array, 0);
        for (int64_t task = 0; task < NUMBERS; task++)
            pair.flags[task] = is_in(&pair.array, task) ? 0 : ABSENT;
        for (int step = 0; step < STEPS; step++) {
            ANY_OF(actions)(&pair);
            assert_holds(&pair.map, pair.flags);
        }
        task_map_clear(&pair.map);
    }
}

TEST(the_largest_array_is_one_span)
{
    struct task_map map = task_map_create(&(struct task_range){ 1, TASK_MAX, 1 }, 0);
    task_map_change(&map, 5, TASK_MAX - 1, TASK_HOLD_USER, 0);
    assert_int_equal(map.spans.count, 3);
    task_map_change(&map, 1, TASK_MAX, 0, TASK_HOLD_USER);
    assert_int_equal(map.spans.count, 1);
    assert_int_equal(task_map_get(&map, TASK_MAX), 0);
    task_map_clear(&map);
}

TEST(a_selection_may_scatter_only_so_many_tasks)
{
    struct task_map map = task_map_create(&(struct task_range){ 1, TASK_MAX, 1 }, 0);
    struct task_range odd = { .first = 1, .last = 2 * TASK_MAX_SCATTERED - 1, .step = 2 };
    struct task_map selected;
    assert_int_equal(task_map_select(&map, &odd, &selected), 0);
    assert_int_equal(selected.spans.count, TASK_MAX_SCATTERED);
    task_map_clear(&selected);
    odd.last += odd.step;
    assert_int_equal(task_map_select(&map, &odd, &selected), -1);
    assert_int_equal(selected.spans.count, 0);
    task_map_clear(&map);
}
