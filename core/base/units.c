#include "base/units.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define DIGITS "0123456789"
#define MEMORY_UNITS "KMGT"
#define LARGEST_AMOUNT 1e18 /* fits an int64_t */
#define LONGEST_DURATION 1e12

enum {
    SECONDS_PER_MINUTE = 60,
    SECONDS_PER_HOUR = 3600,
    DURATION_PARTS = 3
};

struct label label_format(const char *format, ...)
{
    struct label label;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(label.text, sizeof label.text, format, arguments);
    va_end(arguments);
    return label;
}

int parse_integer(const char *text, int64_t min, int64_t max, int64_t *value,
                  struct drover_error *err)
{
    char *end;
    errno = 0;
    int64_t number = strtoll(text, &end, 10);
    if (end == text || *end || errno || number < min || number > max)
        return INVALID(err, "\"%s\" is not a whole number from %" PRId64 " to %" PRId64, text, min,
                       max);
    *value = number;
    return 0;
}

/* Reads digits with an optional fraction. Not strtod, which takes hexadecimal and obeys locales. */
static bool take_decimal(const char **text, double *value)
{
    const char *next = *text;
    double digits = 0;
    double scale = 1;
    bool any = false;
    for (; isdigit((unsigned char)*next); next++) {
        digits = digits * 10 + (*next - '0');
        any = true;
    }
    if (*next == '.') {
        for (next++; isdigit((unsigned char)*next); next++) {
            digits = digits * 10 + (*next - '0');
            scale *= 10;
            any = true;
        }
    }
    *text = next;
    *value = digits / scale;
    return any && *value <= LARGEST_AMOUNT;
}

int parse_real(const char *text, double *value, struct drover_error *err)
{
    const char *next = text + (*text == '-' || *text == '+');
    if (!take_decimal(&next, value) || *next)
        return INVALID(err, "\"%s\" is not a number", text);
    if (*text == '-')
        *value = -*value;
    return 0;
}

/* The number of bytes that a suffix such as "G", "GB" or "GiB" stands for; 0 if it is none. */
static double memory_unit(const char *suffix)
{
    if (!*suffix || strcasecmp(suffix, "b") == 0)
        return 1;
    const char *unit = strchr(MEMORY_UNITS, toupper((unsigned char)*suffix));
    bool says_binary = strcasecmp(suffix + 1, "ib") == 0 || strcasecmp(suffix + 1, "i") == 0;
    if (!unit || (suffix[1] && !says_binary && strcasecmp(suffix + 1, "b") != 0))
        return 0;
    double base = says_binary || isupper((unsigned char)*suffix) ? 1024 : 1000;
    double bytes = base;
    for (size_t i = 0; MEMORY_UNITS[i] != *unit; i++)
        bytes *= base;
    return bytes;
}

int parse_memory(const char *text, double *bytes, struct drover_error *err)
{
    if (strcasecmp(text, "infinity") == 0) {
        *bytes = INFINITY;
        return 0;
    }
    const char *next = text;
    double amount;
    double unit = take_decimal(&next, &amount) ? memory_unit(next) : 0;
    if (unit == 0 || amount * unit > LARGEST_AMOUNT)
        return INVALID(err, "\"%s\" is not a size; write one such as 512M or 1.5G", text);
    *bytes = amount * unit;
    return 0;
}

/* Any of the three parts may be empty, as in "1::" for an hour. */
static bool read_clock_duration(const char *text, double *seconds)
{
    if (!strpbrk(text, DIGITS))
        return false;
    *seconds = 0;
    for (int part = 1; part <= DURATION_PARTS; part++) {
        double value = 0;
        if (*text && *text != ':' && !take_decimal(&text, &value))
            return false;
        *seconds = *seconds * SECONDS_PER_MINUTE + value;
        if (*text++ != (part < DURATION_PARTS ? ':' : '\0'))
            return false;
    }
    return true;
}

int parse_duration(const char *text, double *seconds, struct drover_error *err)
{
    if (strcasecmp(text, "infinity") == 0) {
        *seconds = INFINITY;
        return 0;
    }
    const char *next = text;
    bool valid = strchr(text, ':') ? read_clock_duration(text, seconds)
                                   : take_decimal(&next, seconds) && !*next;
    if (!valid || *seconds > LONGEST_DURATION)
        return INVALID(err, "\"%s\" is not a time; write seconds, or hours:minutes:seconds", text);
    return 0;
}

int parse_boolean(const char *text, bool *value, struct drover_error *err)
{
    static const char *const words[][2] = {
        { "n", "y" },
        { "no", "yes" },
        { "false", "true" },
        { "0", "1" },
    };
    for (size_t i = 0; i < LENGTH_OF(words); i++) {
        if (strcasecmp(text, words[i][false]) == 0 || strcasecmp(text, words[i][true]) == 0) {
            *value = strcasecmp(text, words[i][true]) == 0;
            return 0;
        }
    }
    return INVALID(err, "\"%s\" is neither yes nor no", text);
}

struct label format_memory(double bytes, int decimals)
{
    if (isinf(bytes))
        return label_format("infinity");
    char unit[2] = "";
    for (const char *next = MEMORY_UNITS; *next && bytes >= (double)KIB; next++) {
        bytes /= (double)KIB;
        unit[0] = *next;
    }
    return label_format("%.*f%s", decimals, bytes, unit);
}

struct label format_duration(double seconds)
{
    if (!(seconds >= 0 && seconds <= LARGEST_AMOUNT))
        return label_format("infinity");
    int64_t whole = (int64_t)seconds;
    return label_format("%02" PRId64 ":%02d:%02d", whole / SECONDS_PER_HOUR,
                        (int)(whole % SECONDS_PER_HOUR / SECONDS_PER_MINUTE),
                        (int)(whole % SECONDS_PER_MINUTE));
}
