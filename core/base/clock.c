#include "base/clock.h"

#include <errno.h>
#include <stdbool.h>
#include <string.h>
#include <time.h>

#define NS_PER_MS INT64_C(1000000)
#define NS_PER_US INT64_C(1000)
#define US_PER_SECOND INT64_C(1000000)
#define DIGITS "0123456789"

enum {
    TM_BASE_YEAR = 1900,
    CENTURY = 100,
    FIRST_SHORT_YEAR = 70, /* 70 to 99 mean 19xx, as in touch -t */
    DIGITS_WITHOUT_YEAR = 8,
    DIGITS_WITH_YEAR = 10,
    DIGITS_WITH_CENTURY = 12,
};

static int64_t read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * MS_PER_SECOND + now.tv_nsec / NS_PER_MS;
}

int64_t clock_now(void)
{
    return read_clock(CLOCK_REALTIME);
}

int64_t clock_monotonic(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

int64_t clock_microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * US_PER_SECOND + now.tv_nsec / NS_PER_US;
}

int64_t clock_since_boot(void)
{
    return read_clock(CLOCK_BOOTTIME);
}

void clock_sleep(int64_t milliseconds)
{
    struct timespec left = { .tv_sec = milliseconds / MS_PER_SECOND,
                             .tv_nsec = milliseconds % MS_PER_SECOND * NS_PER_MS };
    while (nanosleep(&left, &left) < 0 && errno == EINTR)
        continue;
}

struct label clock_format(int64_t moment, enum time_style style)
{
    struct label label = { "" };
    time_t seconds = moment / MS_PER_SECOND;
    struct tm local;
    if (!localtime_r(&seconds, &local))
        return label;
    if (style == TIME_ISO)
        strftime(label.text, sizeof label.text, "%Y-%m-%dT%H:%M:%S", &local);
    else if (style == TIME_LISTING)
        strftime(label.text, sizeof label.text, "%m/%d/%Y %H:%M:%S", &local);
    else
        strftime(label.text, sizeof label.text, "%a %b %e %H:%M:%S %Y", &local);
    return label;
}

static int take_two_digits(const char **text)
{
    int value = ((*text)[0] - '0') * 10 + ((*text)[1] - '0');
    *text += 2;
    return value;
}

static bool read_fields(const char *text, struct tm *fields)
{
    size_t digits = strspn(text, DIGITS);
    const char *rest = text + digits;
    if (*rest && (*rest != '.' || strlen(rest) != 3 || strspn(rest + 1, DIGITS) != 2))
        return false;
    if (digits == DIGITS_WITH_CENTURY) {
        int century = take_two_digits(&text);
        fields->tm_year = century * CENTURY + take_two_digits(&text) - TM_BASE_YEAR;
    } else if (digits == DIGITS_WITH_YEAR) {
        int year = take_two_digits(&text);
        fields->tm_year = year < FIRST_SHORT_YEAR ? year + CENTURY : year;
    } else if (digits != DIGITS_WITHOUT_YEAR) {
        return false;
    }
    fields->tm_mon = take_two_digits(&text) - 1;
    fields->tm_mday = take_two_digits(&text);
    fields->tm_hour = take_two_digits(&text);
    fields->tm_min = take_two_digits(&text);
    fields->tm_sec = 0;
    if (*text++ == '.')
        fields->tm_sec = take_two_digits(&text);
    return true;
}

/* timegm carries the 31st of April over into May, which gives it away. */
static bool is_real_date(const struct tm *fields)
{
    struct tm carried = *fields;
    timegm(&carried);
    return carried.tm_mon == fields->tm_mon && carried.tm_mday == fields->tm_mday &&
           carried.tm_hour == fields->tm_hour && carried.tm_min == fields->tm_min;
}

int clock_parse(const char *text, int64_t now, int64_t *moment, struct drover_error *err)
{
    time_t seconds = now / MS_PER_SECOND;
    struct tm fields;
    localtime_r(&seconds, &fields);
    if (!read_fields(text, &fields) || !is_real_date(&fields))
        return INVALID(err, "\"%s\" is not a date; write [[CC]YY]MMDDhhmm[.SS]", text);
    fields.tm_isdst = -1;
    *moment = mktime(&fields) * MS_PER_SECOND;
    return 0;
}
