/*
 * Only moments are turned into wall-clock times, and never the other way round. So an hour that a
 * change of the clocks skips or repeats needs no rule of its own.
 */
#include "model/calendar.h"

#include <sys/param.h>
#include <time.h>

enum {
    TM_BASE_YEAR = 1900,
    SECONDS_PER_MINUTE = 60,
    SECONDS_PER_HOUR = 60 * 60
};

/* What a calendar says at some second. */
struct verdict {
    enum duty duty;
    int64_t lasts; /* at least so many seconds of the wall clock */
};

static struct tm wall_clock(int64_t second)
{
    struct tm wall = { 0 };
    localtime_r(&(time_t){ second }, &wall);
    return wall;
}

static bool ranges_hold(const struct calendar_ranges *ranges, int64_t value)
{
    ARRAY_EACH(range, ranges) {
        bool has_begun = value >= range->first;
        bool has_not_ended = value <= range->last;
        if (range->first <= range->last ? has_begun && has_not_ended : has_begun || has_not_ended)
            return true;
    }
    return ranges->count == 0;
}

static int64_t next_edge(const struct calendar_ranges *times, int64_t time)
{
    int64_t edge = SECONDS_PER_DAY;
    ARRAY_EACH(range, times) {
        if (range->first > time)
            edge = MIN(edge, range->first);
        if (range->last >= time)
            edge = MIN(edge, range->last + 1);
    }
    return edge;
}

/* Returns whether any of the entries names the day. */
static bool consult(const struct calendar_entries *entries, int64_t day, int64_t time,
                    struct verdict *verdict)
{
    bool names_day = false;
    enum duty strongest = 0;
    int64_t edge = SECONDS_PER_DAY;
    ARRAY_EACH(entry, entries) {
        if (!ranges_hold(&entry->days, day))
            continue;
        names_day = true;
        int64_t own_edge = next_edge(&entry->times, time);
        edge = MIN(edge, own_edge);
        if (ranges_hold(&entry->times, time))
            strongest = MAX(strongest, entry->duty);
    }
    *verdict = (struct verdict){ strongest ? strongest : DUTY_ON, MAX(edge - time, 1) };
    return names_day;
}

static struct verdict judge(const struct calendar *calendar, const struct tm *wall)
{
    int64_t date = calendar_date(wall->tm_year + TM_BASE_YEAR, wall->tm_mon + 1, wall->tm_mday);
    int time = wall->tm_hour * SECONDS_PER_HOUR + wall->tm_min * SECONDS_PER_MINUTE + wall->tm_sec;
    struct verdict verdict;
    if (!consult(&calendar->year, date, time, &verdict))
        consult(&calendar->week, wall->tm_wday, time, &verdict);
    return verdict;
}

enum duty calendar_duty_at(const struct calendar *calendar, int64_t moment)
{
    struct tm wall = wall_clock(moment / MS_PER_SECOND);
    return judge(calendar, &wall).duty;
}

/* The second at which the clocks leave an offset from UTC; or `to`, if they keep it until then. */
static int64_t stop_at_clock_change(int64_t from, int64_t to, long offset)
{
    if (wall_clock(to).tm_gmtoff == offset)
        return to;
    while (to - from > 1) {
        int64_t middle = from + (to - from) / 2;
        if (wall_clock(middle).tm_gmtoff == offset)
            from = middle;
        else
            to = middle;
    }
    return to;
}

int64_t calendar_find(const struct calendar *calendar, int64_t after, int duties)
{
    int64_t second = after / MS_PER_SECOND + 1;
    int64_t horizon = second + (int64_t)CALENDAR_HORIZON_DAYS * SECONDS_PER_DAY;
    while (second < horizon) {
        struct tm wall = wall_clock(second);
        struct verdict verdict = judge(calendar, &wall);
        if (verdict.duty & duties)
            return second * MS_PER_SECOND;
        second = stop_at_clock_change(second, second + verdict.lasts, wall.tm_gmtoff);
    }
    return 0;
}

/* The horizon moves on even while nothing changes. */
int64_t calendar_due(const struct calendar *calendar)
{
    int64_t tomorrow = calendar->as_of + SECONDS_PER_DAY * MS_PER_SECOND;
    return calendar->next_change ? MIN(calendar->next_change, tomorrow) : tomorrow;
}

bool calendar_advance(struct calendar *calendar, int64_t now)
{
    if (calendar->duty && now >= calendar->as_of && now < calendar_due(calendar))
        return false;
    calendar->as_of = now;
    calendar->duty = calendar_duty_at(calendar, now);
    calendar->next_change = calendar_find(calendar, now, ~(int)calendar->duty);
    calendar->next_opening =
        calendar->next_change ? calendar_find(calendar, calendar->next_change - 1, DUTY_ON) : 0;
    return true;
}

char *calendar_describe_opening(const struct calendar *calendar)
{
    if (!calendar->next_opening)
        return xformat("calendar %s does not open it in the next %d days", calendar->name,
                       CALENDAR_HORIZON_DAYS);
    return xformat("calendar %s opens it at %s", calendar->name,
                   clock_format(calendar->next_opening, TIME_ISO).text);
}
