#include "base/dates.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#define BLANKS " \t\r\n"
#define DIGITS "0123456789"
#define LONGEST_SPAN 1e10 /* seconds */

enum {
    MINUTE = 60,
    HOUR = 60 * MINUTE,
    DAY = 24 * HOUR,
    DAYS_PER_WEEK = 7,
    FIRST_YEAR = 70 /* as struct tm counts; an earlier one was written without its century */
};

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, BLANKS);
}

/* Reads a unit, or any start of one, and gives its seconds; or 0. */
static double take_unit(const char **text)
{
    static const struct {
        const char *name;
        int seconds;
    } units[] = { { "seconds", 1 },      { "secs", 1 },
                  { "minutes", MINUTE }, { "mins", MINUTE },
                  { "hours", HOUR },     { "hrs", HOUR },
                  { "days", DAY },       { "weeks", DAYS_PER_WEEK * DAY } };
    const char *word = *text;
    while (isalpha((unsigned char)**text))
        ++*text;
    for (size_t i = 0; *text > word && i < LENGTH_OF(units); i++)
        if (strncasecmp(units[i].name, word, (size_t)(*text - word)) == 0)
            return units[i].seconds;
    return 0;
}

/* The seconds of "1h 30m", or 0. */
static double read_units(const char *text)
{
    double seconds = 0;
    while (*text) {
        char *end;
        double amount = strtod(text, &end);
        if (end == text || end != text + strspn(text, DIGITS "."))
            return 0;
        text = skip_blanks(end);
        double unit = take_unit(&text);
        if (unit == 0)
            return 0;
        seconds += amount * unit;
        text = skip_blanks(text);
    }
    return seconds;
}

/* The caller frees the result. */
static char *trimmed(const char *text)
{
    text = skip_blanks(text);
    size_t length = strlen(text);
    while (length > 0 && strchr(BLANKS, text[length - 1]))
        length--;
    return xmemdup(text, length);
}

int dates_parse_span(const char *text, int64_t *span, struct drover_error *err)
{
    char *bare = trimmed(text);
    double seconds;
    if (parse_duration(bare, &seconds, err) < 0)
        seconds = read_units(bare);
    free(bare);
    if (seconds < 1 || seconds > LONGEST_SPAN)
        return INVALID(err, "\"%s\" is not a length of time; write one such as 90m, 2h or 1:30:00",
                       text);
    *span = (int64_t)(seconds * MS_PER_SECOND);
    return 0;
}

/* A moment as it is being read. It starts as the last midnight. */
struct reading {
    struct tm fields;
    int days_later;
    int period; /* in days, if the moment recurs */
    bool has_offset;
};

/* The text after the first format that fits its start, or NULL. */
static const char *read_any(const char *text, const char *const *formats, struct tm *fields)
{
    for (; *formats; formats++) {
        struct tm tried = *fields;
        const char *rest = strptime(text, *formats, &tried);
        if (rest && tried.tm_year >= FIRST_YEAR && !isdigit((unsigned char)*rest) && *rest != ':') {
            *fields = tried;
            return rest;
        }
    }
    return NULL;
}

/* Returns the text after the day, if it starts with one. */
static const char *read_day(const char *text, struct reading *reading)
{
    static const char *const dates[] = { "%Y-%m-%d", "%Y/%m/%d", "%m/%d/%Y",  "%d.%m.%Y",
                                         "%d %b %Y", "%b %d %Y", "%b %d, %Y", NULL };
    static const char *const near_days[] = { "today", "tomorrow" };
    const char *rest = read_any(text, dates, &reading->fields);
    if (rest)
        return rest + (*rest == 'T');
    for (size_t i = 0; i < LENGTH_OF(near_days); i++) {
        if (strncasecmp(text, near_days[i], strlen(near_days[i])) == 0) {
            reading->days_later = (int)i;
            return text + strlen(near_days[i]);
        }
    }
    struct tm named = { 0 };
    rest = strptime(text, "%a", &named);
    if (rest)
        reading->days_later =
            (named.tm_wday - reading->fields.tm_wday + DAYS_PER_WEEK) % DAYS_PER_WEEK;
    reading->period = rest ? DAYS_PER_WEEK : 1;
    return rest ? rest : text;
}

/* Returns whether the text is a time of day, perhaps with an offset, or is empty. */
static bool read_time(const char *text, struct reading *reading)
{
    static const char *const times[] = { "%I:%M:%S %p", "%I:%M %p", "%I %p",
                                         "%H:%M:%S",    "%H:%M",    NULL };
    text += strspn(text, BLANKS ",");
    if (!*text)
        return true;
    text = read_any(text, times, &reading->fields);
    if (!text || !*text)
        return text;
    reading->has_offset = true;
    text = skip_blanks(text);
    text = strptime(strcasecmp(text, "UTC") == 0 ? "Z" : text, "%z", &reading->fields);
    return text && !*text && !reading->period;
}

static bool is_real_day(struct tm fields)
{
    int day = fields.tm_mday;
    timegm(&fields);
    return fields.tm_mday == day;
}

static int64_t moment_of(const struct reading *reading)
{
    struct tm fields = reading->fields;
    fields.tm_mday += reading->days_later;
    fields.tm_isdst = -1;
    time_t seconds =
        reading->has_offset ? timegm(&fields) - reading->fields.tm_gmtoff : mktime(&fields);
    return seconds * MS_PER_SECOND;
}

/* 0 if the text is no date. */
static int64_t read_date(const char *text, int64_t now)
{
    struct reading reading = { 0 };
    time_t seconds = now / MS_PER_SECOND;
    localtime_r(&seconds, &reading.fields);
    reading.fields.tm_hour = 0;
    reading.fields.tm_min = 0;
    reading.fields.tm_sec = 0;
    if (!*text || !read_time(read_day(text, &reading), &reading) || !is_real_day(reading.fields))
        return 0;
    /* The present minute has not passed yet. */
    if (moment_of(&reading) + MINUTE * MS_PER_SECOND <= now)
        reading.days_later += reading.period;
    return moment_of(&reading);
}

int dates_parse_moment(const char *text, int64_t now, int64_t *moment, struct drover_error *err)
{
    char *bare = trimmed(text);
    int64_t span = 0;
    if (strcasecmp(bare, "now") == 0)
        *moment = now;
    else if (*bare == '+')
        *moment = dates_parse_span(bare + 1, &span, err) == 0 ? now + span : 0;
    else if (clock_parse(bare, now, moment, err) < 0)
        *moment = read_date(bare, now);
    free(bare);
    if (*moment > 0)
        return 0;
    return INVALID(err,
                   "\"%s\" is not a date; write one such as \"2031-02-03 04:05\", \"sat 8:00\", "
                   "\"now\", \"+2h\" or [[CC]YY]MMDDhhmm[.SS]",
                   text);
}
