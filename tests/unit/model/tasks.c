#include "model/tasks.h"

#include "support/test.h"

static void assert_range(const char *text, const char *formatted, int64_t count)
{
    struct task_range range = { 0 };
    assert_succeeds(task_range_parse(text, &range, &test_error));
    assert_text(task_range_format_short(&range).text, formatted);
    assert_int_equal(task_range_count(&range), count);
}

TEST(task_ranges_are_read_in_every_form)
{
    assert_range("7", "7", 1);
    assert_range("1-10", "1-10:1", 10);
    assert_range("1:10", "1-10:1", 10);
    assert_range("2-11:3", "2-11:3", 4);
    assert_range("2-4:9", "2", 1);
    assert_range("1-2147483647", "1-2147483647:1", TASK_MAX);
}

TEST(malformed_task_ranges_are_refused)
{
    static const char *const texts[] = { "",
                                         "0",
                                         "0-5",
                                         "5-1",
                                         "-5",
                                         "1-",
                                         "1-5:",
                                         "1-5:0",
                                         "1-5:-1",
                                         "1,2",
                                         "1-5x",
                                         "1-2147483648",
                                         "1-99999999999999999999" };
    struct task_range range;
    EACH_ROW(text, texts)
        assert_refused(task_range_parse(*text, &range, &test_error), "is not a task range");
}

TEST(states_have_grid_engines_letters)
{
    static const struct {
        int64_t flags;
        const char *letters;
    } states[] = {
        { 0, "qw" },
        { TASK_HOLD_TIME, "qw" },
        { TASK_HOLD_USER, "hqw" },
        { TASK_HOLD_JOB, "hqw" },
        { TASK_HOLD_ARRAY, "hqw" },
        { TASK_ERROR, "Eqw" },
        { TASK_ERROR | TASK_HOLD_SYSTEM, "Ehqw" },
        { TASK_RESTARTED, "Rq" },
        { TASK_RESTARTED | TASK_HOLD_USER, "hRqw" },
        { TASK_RUNNING, "r" },
        { TASK_RUNNING | TASK_HOLD_USER, "hr" },
        { TASK_RUNNING | TASK_RESTARTED, "Rr" },
        { TASK_RUNNING | TASK_DELETING, "dr" },
        { TASK_RUNNING | TASK_SUSPENDED, "s" },
        { TASK_RUNNING | TASK_QUEUE_SUSPENDED, "S" },
        { TASK_FINISHED, "z" },
    };
    EACH_ROW(row, states)
        assert_text(task_state_letters(row->flags).text, row->letters);
}

static bool spans_lie_in(const char *range_text, int64_t step, struct task_span first,
                         struct task_span second)
{
    struct task_range range;
    assert_succeeds(task_range_parse(range_text, &range, &test_error));
    struct task_span spans[] = { first, second };
    return task_map_lies_in(&(struct task_map){ step, { spans, 2 } }, &range);
}

TEST(a_map_from_elsewhere_must_be_in_order_and_in_its_range)
{
    const struct task_span low = { .first = 1, .last = 3 };
    const struct task_span high = { .first = 7, .last = 9 };
    assert_true(spans_lie_in("1-9:2", 2, low, high));
    assert_false(spans_lie_in("1-9:2", 2, high, low));
    assert_false(spans_lie_in("1-9:2", 2, low, low));
    assert_false(spans_lie_in("1-9:2", 1, low, high));
    assert_false(spans_lie_in("1-7:2", 2, low, high));
    assert_false(spans_lie_in("1-9:2", 2, low, (struct task_span){ .first = 6, .last = 9 }));
    assert_false(spans_lie_in("1-9:2", 2, low, (struct task_span){ .first = 9, .last = 7 }));
}
