/* The bounds on a sensor's restarts, log lines and time. */
#include "base/clock.h"
#include "execd/sensor_limits.h"
#include "support/chance.h"
#include "support/test.h"

#define MINUTE (60 * MS_PER_SECOND)

TEST(a_line_is_repeated_only_after_ten_minutes)
{
    struct log_limit limit = { 0 };
    assert_true(log_limit_allows(&limit, "a", 0));
    assert_true(log_limit_allows(&limit, "b", 0));
    assert_false(log_limit_allows(&limit, "a", 10 * MINUTE - 1));
    assert_true(log_limit_allows(&limit, "a", 10 * MINUTE));
}

TEST(a_new_line_is_held_back_exactly_when_the_last_minute_is_full)
{
    struct log_limit limit = { 0 };
    struct integers times = { 0 };
    int64_t now = 0;
    for (int line = 0; line < 2000; line++) {
        now += any_between(0, 3 * MS_PER_SECOND);
        bool has_room = times.count < LOG_LINES_PER_MINUTE ||
                        now - times.items[times.count - LOG_LINES_PER_MINUTE] >= MINUTE;
        assert_int_equal(log_limit_allows(&limit, label_format("%d", line).text, now), has_room);
        if (has_room)
            *ARRAY_PUSH(&times) = now;
    }
    ARRAY_CLEAR(&times);
}

TEST(the_pause_doubles_to_a_minute_and_a_long_life_resets_it)
{
    static const int64_t seconds[] = { 1, 2, 4, 8, 16, 32, 60, 60 };
    int64_t pause = 0;
    EACH_ROW(expected, seconds) {
        pause = sensor_restart_pause(pause, MINUTE - 1);
        assert_int_equal(pause, *expected * MS_PER_SECOND);
    }
    assert_int_equal(sensor_restart_pause(pause, MINUTE), MS_PER_SECOND);
}

TEST(a_timeout_out_of_range_is_refused_for_the_default)
{
    static const struct {
        const char *parameters;
        int status;
        int seconds;
    } rows[] = {
        { "NONE", 0, 30 },
        { "a=1,sensor_timeout=0:2:00", 0, 120 },
        { "sensor_timeout=0", -1, 30 },
        { "sensor_timeout=3601", -1, 30 },
        { "sensor_timeout", -1, 30 },
    };
    EACH_ROW(row, rows) {
        struct settings settings = { 0 };
        double seconds = 0;
        settings_put(&settings, "sensor_params", row->parameters);
        assert_int_equal(sensor_timeout(&settings, &seconds, &test_error), row->status);
        assert_int_equal((int)seconds, row->seconds);
        settings_clear(&settings);
    }
}
