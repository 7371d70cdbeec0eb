/* Nice values from tickets. */
#include "model/nice.h"

#include "support/test.h"

TEST(a_nice_range_is_read_as_people_write_it)
{
    static const struct {
        const char *text;
        struct nice_range range;
    } rows[] = {
        { "0:19", { 0, 19 } }, { "0-19", { 0, 19 } },      { "2 - 7", { 2, 7 } },
        { "2, 7", { 2, 7 } },  { "-10..-5", { -10, -5 } }, { "-10 -5", { -10, -5 } },
        { "-5-5", { -5, 5 } }, { "4:4", { 4, 4 } },
    };
    EACH_ROW(row, rows) {
        assert_succeeds(check_nice_range(row->text, &test_error));
        assert_int_equal(nice_range_of(row->text).low, row->range.low);
        assert_int_equal(nice_range_of(row->text).high, row->range.high);
    }
}

TEST(a_bad_nice_range_is_refused_with_an_example)
{
    static const char *const rows[] = { "", "5", "19:0", "0:21", "-21:0", "a:b", "0:5:9", "0:" };
    EACH_ROW(row, rows)
        assert_refused(check_nice_range(*row, &test_error), "such as 0:19");
}

TEST(each_nice_step_stands_for_a_fifth_fewer_tickets)
{
    const struct nice_range range = { 2, 12 };
    assert_int_equal(nice_for_tickets(range, 1000, 1000), 2);
    assert_int_equal(nice_for_tickets(range, 800, 1000), 3);
    assert_int_equal(nice_for_tickets(range, 500, 1000), 5);
    assert_int_equal(nice_for_tickets(range, 1, 1000), 12);
    assert_int_equal(nice_for_tickets(range, 0, 1000), 12);
}
