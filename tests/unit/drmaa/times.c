/* DRMAA's moments and limits. */
#include "drmaa/times.h"

#include <stdlib.h>
#include <time.h>

#include "base/clock.h"
#include "support/test.h"

#define NOON_OF_JANUARY_31_2031 INT64_C(1927627200000) /* in UTC */

TEST(a_start_time_is_the_next_moment_that_fits)
{
    static const char *const rows[][2] = {
        { "12:00", "2031-01-31T12:00:00" },
        { "11:59:59", "2031-02-01T11:59:59" },
        { " 30 8:05\r\n", "2031-03-30T08:05:00" },
        { "01/30 00:00", "2032-01-30T00:00:00" },
        { "02/29 00:00", "2032-02-29T00:00:00" },
        { "31/12/24 18:00", "2031-12-24T18:00:00" },
        { "30/12/24 18:00", "2130-12-24T18:00:00" },
        { "2002/09/03 16:47:27 -07:00", "2002-09-03T23:47:27" },
        { "01:30+13:00", "2031-01-31T12:30:00" },
    };
    setenv("TZ", "UTC", 1);
    tzset();
    EACH_ROW(row, rows) {
        int64_t moment = 0;
        assert_succeeds(
            times_parse_moment((*row)[0], NOON_OF_JANUARY_31_2031, &moment, &test_error));
        assert_text(clock_format(moment, TIME_ISO).text, (*row)[1]);
    }
}

TEST(a_bad_start_time_is_refused)
{
    static const char *const forms[] = { "",        "12",           "24:00",   "1:60",
                                         "1:2:3:4", "1/2/3",        "1:00 +1", "1/2/3/4 1:00",
                                         "1:00 pm", "9999999999:00" };
    static const char *const days[] = { "32 1:00",
                                        "0 1:00",
                                        "13/01 1:00",
                                        "2031/02/29 1:00",
                                        "999999999/01/01 1:00",
                                        "999999999/999999999 1:00" };
    int64_t moment;
    EACH_ROW(row, forms)
        assert_refused(times_parse_moment(*row, NOON_OF_JANUARY_31_2031, &moment, &test_error),
                       "hh:mm");
    EACH_ROW(row, days)
        assert_refused(times_parse_moment(*row, NOON_OF_JANUARY_31_2031, &moment, &test_error),
                       "does not exist");
}

TEST(a_limit_counts_from_the_seconds_upwards)
{
    static const struct {
        const char *text;
        int64_t seconds;
    } rows[] = { { "90", 90 }, { "2:30", 150 }, { "100:00:01", 360001 } };
    int64_t seconds = 0;
    EACH_ROW(row, rows) {
        assert_succeeds(times_parse_limit(row->text, &seconds, &test_error));
        assert_int_equal(seconds, row->seconds);
    }
    assert_refused(times_parse_limit("1h", &seconds, &test_error), "SECONDS");
}
