#include "base/clock.h"

#include <time.h>

#include "support/test.h"

/* Written out as a rule, so that the tests need no time zone database. */
#define CENTRAL_EUROPE "CET-1CEST,M3.5.0,M10.5.0/3"
#define NOW INT64_C(1927857906000) /* 2031-02-03T04:05:06 UTC */

static void use_zone(const char *zone)
{
    setenv("TZ", zone, 1);
    tzset();
}

static int64_t moment_of(const char *text)
{
    int64_t moment = 0;
    assert_succeeds(clock_parse(text, NOW, &moment, &test_error));
    return moment;
}

TEST(dates_may_leave_out_century_year_and_seconds)
{
    use_zone("UTC0");
    assert_int_equal(moment_of("203102030405.06"), NOW);
    assert_int_equal(moment_of("3102030405.06"), NOW);
    assert_int_equal(moment_of("02030405.06"), NOW);
    assert_int_equal(moment_of("02030405"), NOW - 6 * MS_PER_SECOND);
    assert_text(clock_format(moment_of("9912312359"), TIME_ISO).text, "1999-12-31T23:59:00");
    assert_text(clock_format(moment_of("3202290000"), TIME_ISO).text, "2032-02-29T00:00:00");
}

TEST(dates_are_local_and_follow_summer_time)
{
    use_zone(CENTRAL_EUROPE);
    int64_t winter = moment_of("01151200");
    int64_t summer = moment_of("07151200");
    use_zone("UTC0");
    assert_text(clock_format(winter, TIME_ISO).text, "2031-01-15T11:00:00");
    assert_text(clock_format(summer, TIME_ISO).text, "2031-07-15T10:00:00");
}

TEST(impossible_dates_are_refused)
{
    static const char *const texts[] = {
        "",          "1200",       "020304051",   "13010000",     "00010000",
        "01000000",  "04310000",   "02290000",    "01012400",     "01010060",
        "01010000.", "01010000.5", "01010000.99", "01010000.001", "0101000x",
        "tomorrow"
    };
    int64_t moment = 0;
    EACH_ROW(text, texts)
        assert_refused(clock_parse(*text, NOW, &moment, &test_error), "is not a date");
}

TEST(moments_are_shown_as_grid_engine_shows_them)
{
    use_zone("UTC0");
    assert_text(clock_format(NOW, TIME_LISTING).text, "02/03/2031 04:05:06");
    assert_text(clock_format(NOW, TIME_LONG).text, "Mon Feb  3 04:05:06 2031");
}
