#include "drmaa/times.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/clock.h"

enum {
    MAX_NUMBERS = 3,
    MAX_DIGITS = 9,
    SIXTY = 60,
    HOURS_PER_DAY = 24,
    MONTHS_PER_YEAR = 12,
    YEARS_PER_CENTURY = 100,
    LAST_LEAP_SECOND = 61,
    TM_FIRST_YEAR = 1900,
    FIRST_YEAR = 1970,
    LAST_YEAR = 9999,
    MAX_TRIES = 9, /* February 29 can be eight years away */
};

/* Such as 16:47:27 or 02/09/03. */
struct numbers {
    int values[MAX_NUMBERS];
    int count;
};

struct written_moment {
    struct numbers date;
    struct numbers time;
    bool has_offset;
    int offset; /* seconds east of UTC */
};

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t\r\n");
}

/* Reads numbers with `separator` between them, and moves `*text` past them and any blanks. */
static bool take_numbers(const char **text, char separator, struct numbers *numbers)
{
    *numbers = (struct numbers){ 0 };
    for (const char *next = *text; numbers->count < MAX_NUMBERS; next++) {
        size_t digits = strspn(next, "0123456789");
        if (digits == 0 || digits > MAX_DIGITS)
            return false;
        numbers->values[numbers->count++] = (int)strtol(next, NULL, 10);
        next += digits;
        if (*next != separator) {
            *text = skip_blanks(next);
            return true;
        }
    }
    return false;
}

static bool take_offset(const char **text, struct written_moment *written)
{
    written->has_offset = **text == '+' || **text == '-';
    if (!written->has_offset)
        return true;
    int sign = *(*text)++ == '-' ? -1 : 1;
    struct numbers offset;
    if (!take_numbers(text, ':', &offset) || offset.count != 2 ||
        offset.values[0] >= HOURS_PER_DAY || offset.values[1] >= SIXTY)
        return false;
    written->offset = sign * (offset.values[0] * SIXTY + offset.values[1]) * SIXTY;
    return true;
}

static bool read_moment(const char *text, struct written_moment *written)
{
    text = skip_blanks(text);
    bool has_date = text[strspn(text, "0123456789")] != ':';
    if (has_date && !take_numbers(&text, '/', &written->date))
        return false;
    const int *time = written->time.values;
    return take_numbers(&text, ':', &written->time) && written->time.count >= 2 &&
           time[0] < HOURS_PER_DAY && time[1] < SIXTY && time[2] <= LAST_LEAP_SECOND &&
           take_offset(&text, written) && !*text;
}

/* The written day, in the period that comes `later` periods after the one that holds `today`. */
static struct tm day_in_period(const struct numbers *date, const struct tm *today, int later)
{
    struct tm day = { .tm_year = today->tm_year, .tm_mon = today->tm_mon };
    const int *end = date->values + date->count;
    day.tm_mday = date->count ? end[-1] : today->tm_mday + later;
    if (date->count == 1) {
        day.tm_year += (day.tm_mon + later) / MONTHS_PER_YEAR;
        day.tm_mon = (day.tm_mon + later) % MONTHS_PER_YEAR;
    }
    if (date->count >= 2) {
        day.tm_mon = end[-2] - 1;
        day.tm_year += later;
    }
    if (date->count == MAX_NUMBERS) {
        int year = date->values[0];
        int century = today->tm_year / YEARS_PER_CENTURY + later;
        day.tm_year =
            year < YEARS_PER_CENTURY ? century * YEARS_PER_CENTURY + year : year - TM_FIRST_YEAR;
    }
    return day;
}

static bool day_exists(const struct tm *day)
{
    struct tm normal = *day;
    timegm(&normal);
    int year = day->tm_year + TM_FIRST_YEAR;
    return normal.tm_mday == day->tm_mday && normal.tm_mon == day->tm_mon && year >= FIRST_YEAR &&
           year <= LAST_YEAR;
}

static time_t at_time(struct tm day, const struct written_moment *written)
{
    day.tm_hour = written->time.values[0];
    day.tm_min = written->time.values[1];
    day.tm_sec = written->time.values[2];
    day.tm_isdst = -1;
    return written->has_offset ? timegm(&day) - written->offset : mktime(&day);
}

int times_parse_moment(const char *text, int64_t now, int64_t *moment, struct drover_error *err)
{
    struct written_moment written = { 0 };
    if (!read_moment(text, &written))
        return INVALID(err, "\"%.80s\" is not [[[[CC]YY/]MM/]DD] hh:mm[:ss] [{-|+}UU:uu]", text);
    const struct numbers *date = &written.date;
    bool is_whole = date->count == MAX_NUMBERS && date->values[0] >= YEARS_PER_CENTURY;
    time_t shifted = now / MS_PER_SECOND + written.offset;
    struct tm today;
    (written.has_offset ? gmtime_r : localtime_r)(&shifted, &today);
    for (int later = 0; later < MAX_TRIES; later++) {
        struct tm day = day_in_period(date, &today, later);
        if (date->count && !day_exists(&day))
            continue;
        time_t seconds = at_time(day, &written);
        *moment = seconds * MS_PER_SECOND;
        if (is_whole || seconds >= now / MS_PER_SECOND)
            return 0;
    }
    return INVALID(err, "\"%.80s\" names a day that does not exist", text);
}

int times_parse_limit(const char *text, int64_t *seconds, struct drover_error *err)
{
    const char *rest = skip_blanks(text);
    struct numbers numbers;
    if (!take_numbers(&rest, ':', &numbers) || *rest)
        return INVALID(err, "\"%.80s\" is not [[HOURS:]MINUTES:]SECONDS", text);
    *seconds = 0;
    for (int i = 0; i < numbers.count; i++)
        *seconds = *seconds * SIXTY + numbers.values[i];
    return 0;
}
