/* Calendars: their grammar, and their changes against a model that looks at every minute. */
#include "model/calendar.h"

#include <inttypes.h>
#include <time.h>

#include "support/chance.h"
#include "support/test.h"

#define MINUTE (60 * MS_PER_SECOND)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)

enum {
    DAYS_PER_WEEK = 7,
    MINUTES_PER_DAY = 24 * 60,
    MODEL_MINUTES = 3 * MINUTES_PER_DAY,
    CALENDARS_PER_CHANGE = 25
};

/* Spelt out, so that they need no time zone database. */
#define BERLIN "CET-1CEST,M3.5.0,M10.5.0/3"
#define NEW_YORK "EST5EDT,M3.2.0,M11.1.0"
#define LORD_HOWE "<+1030>-10:30<+11>-11,M10.1.0,M4.1.0" /* moves by half an hour */
#define SANTIAGO "<-04>4<-03>,M9.1.6/24,M4.1.6/24"       /* skips midnight, and goes back a day */
#define HAVANA "CST5CDT,M3.2.0/0,M11.1.0/1"              /* has midnight twice */

static void use_zone(const char *zone)
{
    setenv("TZ", zone, 1);
    tzset();
}

static int64_t utc(const char *text)
{
    struct tm parts = { 0 };
    REQUIRE(strptime(text, "%Y-%m-%d %H:%M:%S", &parts), "%s is no time", text);
    return timegm(&parts) * MS_PER_SECOND;
}

static struct tm wall_clock(int64_t moment)
{
    struct tm wall;
    localtime_r(&(time_t){ moment / MS_PER_SECOND }, &wall);
    return wall;
}

static struct calendar parsed(const char *year, const char *week)
{
    struct calendar calendar;
    assert_succeeds(calendar_parse("test", year, week, &calendar, &test_error));
    return calendar;
}

TEST(calendar_entries_mean_what_grid_engine_says)
{
    /* 3 February 2031 is a Monday. */
    static const struct {
        const char *year, *week, *time;
        enum duty duty;
    } rows[] = {
        { "NONE", "NONE", "2031-02-03 12:00:00", DUTY_ON },
        { "NONE", "mon-fri=6-20", "2031-02-03 05:59:59", DUTY_ON },
        { "NONE", "mon-fri=6-20", "2031-02-03 06:00:00", DUTY_OFF },
        { "NONE", "mon-fri=6-20", "2031-02-03 20:00:00", DUTY_ON },
        { "NONE", "mon=20-6", "2031-02-03 01:00:00", DUTY_OFF },
        { "NONE", "mon=20-6", "2031-02-04 01:00:00", DUTY_ON },
        { "NONE", "mon=24-6", "2031-02-03 01:00:00", DUTY_OFF },
        { "NONE", "mon=20-0", "2031-02-03 23:59:59", DUTY_OFF },
        { "NONE", "mon=20-0", "2031-02-03 00:00:00", DUTY_ON },
        { "NONE", "sat-mon", "2031-02-03 12:00:00", DUTY_OFF },
        { "NONE", "sat-mon", "2031-02-04 12:00:00", DUTY_ON },
        { "NONE", "12-18 tue=13-17=on", "2031-02-04 12:30:00", DUTY_OFF },
        { "NONE", "12-18 tue=13-17=on", "2031-02-04 13:00:00", DUTY_ON },
        { "NONE", "suspended off", "2031-02-04 13:00:00", DUTY_SUSPENDED },
        { "NONE", " Monday , WED = 08:30 - 9:00:01 = Susp ", "2031-02-05 09:00:00",
          DUTY_SUSPENDED },
        { "3.2.2031=on", "off", "2031-02-03 12:00:00", DUTY_ON },
        { "3.2.2031=1-2", "off", "2031-02-03 12:00:00", DUTY_ON },
        { "3.2.2031=1-2", "off", "2031-02-04 12:00:00", DUTY_OFF },
        { "1.1.2031,30.Dec.2030-03.feb.2031", "NONE", "2031-02-03 23:59:59", DUTY_OFF },
        { "29.2.2032=12-11=off", "NONE", "2032-02-29 11:30:00", DUTY_ON },
        { "suspended", "on", "2031-02-03 12:00:00", DUTY_SUSPENDED },
    };
    use_zone("UTC0");
    EACH_ROW(row, rows) {
        struct calendar calendar = parsed(row->year, row->week);
        REQUIRE(calendar_duty_at(&calendar, utc(row->time)) == row->duty, "%s | %s at %s",
                row->year, row->week, row->time);
        calendar_clear(&calendar);
    }
}

TEST(calendar_mistakes_are_named)
{
    assert_refused(calendar_check_week("someday=off", &test_error), "\"someday\" is not one of");
    assert_refused(calendar_check_week("mon-mon", &test_error), "two different days");
    assert_refused(calendar_check_week("mon=6-6", &test_error), "a different end");
    assert_refused(calendar_check_week("mon=6", &test_error), "a different end");
    assert_refused(calendar_check_week("mon=6-24:01", &test_error), "\"24:01\" is not a time");
    assert_refused(calendar_check_week("mon=6-7-8", &test_error), "more than one");
    assert_refused(calendar_check_week("mon=closed", &test_error), "not on, off or suspended");
    assert_refused(calendar_check_week("mon=", &test_error), "not on, off or suspended");
    assert_refused(calendar_check_week("off=6-20", &test_error), "must come last");
    assert_refused(calendar_check_year("29.2.2031", &test_error), "is shorter");
    assert_refused(calendar_check_year("24.12.31", &test_error), "not a date");
    assert_refused(calendar_check_year("2.1.2031-1.1.2031", &test_error), "earlier date first");

    struct buffer many = { 0 };
    for (int i = 0; i < CALENDAR_MAX_RANGES; i++)
        buffer_add_text(&many, "mon ");
    assert_succeeds(calendar_check_week(many.data, &test_error));
    buffer_add_text(&many, ",tue");
    assert_refused(calendar_check_week(many.data, &test_error), "at most 512");
    buffer_clear(&many);
}

static void expect_changes(const char *week, const char *from, const char *const *changes)
{
    struct calendar calendar = parsed("NONE", week);
    calendar_advance(&calendar, utc(from));
    for (; *changes; changes++) {
        assert_int_equal(calendar.next_change, utc(*changes));
        assert_true(calendar_advance(&calendar, calendar.next_change));
    }
    calendar_clear(&calendar);
}

TEST(calendar_skips_the_lost_hour_and_repeats_the_double_one)
{
    use_zone(BERLIN);
    expect_changes("sun=2:15-2:45", "2031-03-29 12:00:00",
                   (const char *[]){ "2031-04-06 00:15:00", NULL });
    expect_changes("sun=2:30-4", "2031-03-29 12:00:00",
                   (const char *[]){ "2031-03-30 01:00:00", "2031-03-30 02:00:00", NULL });
    expect_changes("sun=2:15-2:45", "2031-10-25 12:00:00",
                   (const char *[]){ "2031-10-26 00:15:00", "2031-10-26 00:45:00",
                                     "2031-10-26 01:15:00", "2031-10-26 01:45:00", NULL });
}

TEST(calendar_follows_a_clock_that_is_set_back_and_sees_far_dates_in_time)
{
    use_zone("UTC0");
    struct calendar calendar = parsed("1.1.2035", "NONE");
    assert_true(calendar_advance(&calendar, utc("2035-01-01 12:00:00")));
    assert_false(calendar_advance(&calendar, utc("2035-01-01 13:00:00")));
    assert_int_equal(calendar.duty, DUTY_OFF);
    assert_int_equal(calendar.next_opening, utc("2035-01-02 00:00:00"));
    assert_true(calendar_advance(&calendar, utc("2031-01-01 12:00:00")));
    assert_int_equal(calendar.next_change, 0);
    while (calendar.duty == DUTY_ON)
        calendar_advance(&calendar, calendar_due(&calendar));
    assert_int_equal(calendar.as_of, utc("2035-01-01 00:00:00"));
    calendar_clear(&calendar);
}

/* The strongest duty painted on each minute of each weekday, and of one date. */
struct model {
    int week[DAYS_PER_WEEK][MINUTES_PER_DAY];
    int date[MINUTES_PER_DAY];
    int day_of_year; /* of that date, or -1 */
};

/* Mostly near midnight and the small hours, when clocks change. */
static int any_minute(void)
{
    int quarter = one_in(4) ? (int)any_below(96) : (int)(92 + any_below(21)) % 96;
    return quarter * 15;
}

static void add_times(struct buffer *text, int *minutes)
{
    static const struct {
        const char *word;
        int duty;
    } states[] = {
        { "", DUTY_OFF }, { "=off", DUTY_OFF }, { "=suspended", DUTY_SUSPENDED }, { "=on", DUTY_ON }
    };
    size_t state = any_below(LENGTH_OF(states));
    int from = any_minute();
    int to = any_minute();
    to += to == from;
    buffer_printf(text, "=%d:%02d-%d:%02d%s ", from / 60, from % 60, to / 60, to % 60,
                  states[state].word);
    for (int minute = from; minute != to; minute = (minute + 1) % MINUTES_PER_DAY)
        if (minutes[minute] < states[state].duty)
            minutes[minute] = states[state].duty;
}

static struct calendar any_calendar(struct model *model, int64_t near)
{
    static const char *const days[] = { "sun", "mon", "tue", "wed", "thu", "fri", "sat" };
    struct buffer week = { 0 };
    struct buffer year = { 0 };
    for (int day = 0; day < DAYS_PER_WEEK; day++) {
        for (int64_t entries = any_between(1, 3); entries > 0; entries--) {
            buffer_add_text(&week, days[day]);
            add_times(&week, model->week[day]);
        }
    }
    struct tm date = wall_clock(near + any_between(-1, 1) * DAY);
    model->day_of_year = one_in(2) ? date.tm_yday : -1;
    buffer_printf(&year, "%d.%d.%d", date.tm_mday, date.tm_mon + 1, date.tm_year + 1900);
    add_times(&year, model->date);
    struct calendar calendar = parsed(model->day_of_year < 0 ? "NONE" : year.data, week.data);
    buffer_clear(&week);
    buffer_clear(&year);
    return calendar;
}

static int model_duty(const struct model *model, int64_t moment)
{
    struct tm wall = wall_clock(moment);
    const int *day = wall.tm_yday == model->day_of_year ? model->date : model->week[wall.tm_wday];
    int duty = day[wall.tm_hour * 60 + wall.tm_min];
    return duty ? duty : DUTY_ON;
}

/* The calendar is advanced only when it says so, as by the master's timer. */
static void compare_with_model(const char *zone, int64_t clock_change)
{
    struct model *model = xalloc(sizeof *model);
    struct calendar calendar = any_calendar(model, clock_change);
    int64_t now = clock_change - MODEL_MINUTES / 2 * MINUTE;
    calendar_advance(&calendar, now);
    for (int minute = 0; minute < MODEL_MINUTES; minute++) {
        now += MINUTE;
        int duty = model_duty(model, now);
        bool changes = duty != (int)calendar.duty;
        REQUIRE(changes == (calendar.next_change == now), "%s: change at %" PRId64, zone, now);
        REQUIRE((changes && duty == DUTY_ON) == (calendar.next_opening == now),
                "%s: opening at %" PRId64, zone, now);
        if (now >= calendar_due(&calendar))
            calendar_advance(&calendar, now);
        assert_int_equal(calendar.duty, duty);
    }
    calendar_clear(&calendar);
    free(model);
}

TEST(calendar_agrees_with_a_minute_by_minute_model_when_clocks_change)
{
    static const char *const zones[] = { BERLIN, NEW_YORK, LORD_HOWE, SANTIAGO, HAVANA };
    EACH_ROW(zone, zones) {
        use_zone(*zone);
        int clock_changes = 0;
        int64_t end = utc("2032-01-01 00:00:00");
        for (int64_t hour = utc("2031-01-01 00:00:00"); hour < end; hour += HOUR) {
            if (wall_clock(hour).tm_gmtoff == wall_clock(hour - HOUR).tm_gmtoff)
                continue;
            clock_changes++;
            for (int i = 0; i < CALENDARS_PER_CHANGE; i++)
                compare_with_model(*zone, hour);
        }
        assert_int_equal(clock_changes, 2);
    }
    use_zone("UTC0");
}
