#include "base/dates.h"

#include <time.h>

#include "support/test.h"

#define CENTRAL_EUROPE "CET-1CEST,M3.5.0,M10.5.0/3"
#define NOW INT64_C(1927857906000) /* Monday 2031-02-03T05:05:06 there */

TEST(a_moment_may_be_written_in_many_ways)
{
    static const struct {
        const char *text;
        const char *local;
    } rows[] = {
        { " Now\n", "2031-02-03T05:05:06" },
        { "+1h 30m", "2031-02-03T06:35:06" },
        { "+2 days", "2031-02-05T05:05:06" },
        { "203107040800.09", "2031-07-04T08:00:09" },
        { "2031-07-04", "2031-07-04T00:00:00" },
        { "2031-7-4 8:00", "2031-07-04T08:00:00" },
        { "2031-07-04T08:00:09", "2031-07-04T08:00:09" },
        { "2031-07-04T08:00:00Z", "2031-07-04T10:00:00" },
        { "2031-07-04 08:00 -04:00", "2031-07-04T14:00:00" },
        { "07/04/2031 08:00:00", "2031-07-04T08:00:00" },
        { "4.7.2031 8:00", "2031-07-04T08:00:00" },
        { "4 july 2031, 8pm", "2031-07-04T20:00:00" },
        { "Jul 4, 2031 12:30 AM", "2031-07-04T00:30:00" },
        { "tomorrow 8:00", "2031-02-04T08:00:00" },
        { "18:00", "2031-02-03T18:00:00" },
        { "05:05", "2031-02-03T05:05:00" },
        { "4am", "2031-02-04T04:00:00" },
        { "Saturday 6am", "2031-02-08T06:00:00" },
        { "mon 4:00", "2031-02-10T04:00:00" },
    };
    setenv("TZ", CENTRAL_EUROPE, 1);
    tzset();
    EACH_ROW(row, rows) {
        int64_t moment = 0;
        assert_succeeds(dates_parse_moment(row->text, NOW, &moment, &test_error));
        assert_string_equal(clock_format(moment, TIME_ISO).text, row->local);
    }
}

TEST(what_is_no_moment_is_refused)
{
    static const char *const texts[] = { "",           "soon",       "+",
                                         "+2x",        "2031-02-30", "31-07-04",
                                         "7/4/31",     "25:00",      "2031-07-04 8",
                                         "8:00 sharp", "13pm" };
    int64_t moment;
    EACH_ROW(text, texts)
        assert_refused(dates_parse_moment(*text, NOW, &moment, &test_error), "is not a date");
}

TEST(a_span_has_units_or_is_in_seconds)
{
    static const char *const same[] = { "5400", "1:30:0", "90m", "1.5 hours", "1H30min", " 90 m " };
    static const char *const bad[] = { "", "0", "-1h", "1h30", "1 month", "INFINITY", "0x1h", "h" };
    int64_t span;
    EACH_ROW(text, same) {
        assert_succeeds(dates_parse_span(*text, &span, &test_error));
        assert_int_equal(span, 5400 * MS_PER_SECOND);
    }
    EACH_ROW(text, bad)
        assert_refused(dates_parse_span(*text, &span, &test_error), "not a length of time");
}
