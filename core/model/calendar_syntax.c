/* Reading a calendar's `year` and `week`: entries of the form [DAYS=][TIMES=][STATE]. */
#include <ctype.h>
#include <string.h>
#include <time.h>

#include "model/calendar.h"
#include "model/config_value.h"

#define JOINERS "=,-"

enum {
    SHORTEST_NAME = 3,
    FIRST_YEAR = 1970,
    LAST_YEAR = 9999,
    TM_BASE_YEAR = 1900,
    MONTHS = 12,
    LONGEST_MONTH = 31,
    DATE_PARTS = 3,
    DATE_PART_BASE = 100,
    TIME_PARTS = 3,
    TIME_PART_BASE = 60,
    LAST_HOUR = 24
};

static const char *const weekday_names[] = { "sunday",   "monday", "tuesday",  "wednesday",
                                             "thursday", "friday", "saturday", NULL };
static const char *const month_names[] = { "january",  "february", "march",  "april",     "may",
                                           "june",     "july",     "august", "september", "october",
                                           "november", "december", NULL };
/* In the order of their bits. */
static const char *const duty_names[] = { "off", "suspended", "on", NULL };

/* Reads one item of a list, whose two ends are the same text if it has no "-". */
typedef int range_reader(const char *first, const char *last, struct calendar_range *range,
                         struct drover_error *err);

struct reader {
    bool is_year;
    size_t ranges; /* so far */
    struct drover_error *err;
};

/* The index of the name that a word is, or is the start of; or -1. */
static int find_name(const char *const *names, const char *word)
{
    size_t length = strlen(word);
    for (int i = 0; names[i]; i++)
        if (strncasecmp(names[i], word, length) == 0 &&
            (length >= SHORTEST_NAME || length == strlen(names[i])))
            return i;
    return -1;
}

/* Unlike texts_split it keeps empty pieces, so that they can be refused. */
static struct texts split_at(const char *text, char separator)
{
    struct texts pieces = { 0 };
    for (;;) {
        const char *end = strchrnul(text, separator);
        texts_adopt(&pieces, xmemdup(text, (size_t)(end - text)));
        if (!*end)
            return pieces;
        text = end + 1;
    }
}

static bool read_number(const char *text, int64_t min, int64_t max, int64_t *number)
{
    struct drover_error ignored;
    return parse_integer(text, min, max, number, &ignored) == 0;
}

int64_t calendar_date(int64_t year, int64_t month, int64_t day)
{
    return (year * DATE_PART_BASE + month) * DATE_PART_BASE + day;
}

static bool date_exists(int64_t year, int64_t month, int64_t day)
{
    struct tm date = { .tm_year = (int)year - TM_BASE_YEAR,
                       .tm_mon = (int)month - 1,
                       .tm_mday = (int)day };
    timegm(&date);
    return date.tm_mday == day;
}

static bool read_month(const char *text, int64_t *month)
{
    *month = find_name(month_names, text) + 1;
    return *month || read_number(text, 1, MONTHS, month);
}

static int read_date(const char *text, int64_t *date, struct drover_error *err)
{
    struct texts parts = split_at(text, '.');
    int64_t day;
    int64_t month;
    int64_t year;
    bool is_valid = parts.count == DATE_PARTS &&
                    read_number(parts.items[0], 1, LONGEST_MONTH, &day) &&
                    read_month(parts.items[1], &month) &&
                    read_number(parts.items[2], FIRST_YEAR, LAST_YEAR, &year);
    texts_clear(&parts);
    if (!is_valid)
        return INVALID(err, "\"%s\" is not a date such as 24.12.2031 or 24.dec.2031", text);
    *date = calendar_date(year, month, day);
    return date_exists(year, month, day) ? 0 : INVALID(err, "the month of %s is shorter", text);
}

static int read_dates(const char *first, const char *last, struct calendar_range *range,
                      struct drover_error *err)
{
    if (read_date(first, &range->first, err) < 0 || read_date(last, &range->last, err) < 0)
        return -1;
    if (range->last < range->first)
        return INVALID(err, "%s is after %s; put the earlier date first", first, last);
    return 0;
}

static int read_weekdays(const char *first, const char *last, struct calendar_range *range,
                         struct drover_error *err)
{
    range->first = find_name(weekday_names, first);
    range->last = find_name(weekday_names, last);
    if (range->first < 0 || range->last < 0)
        return INVALID(err, "\"%s\" is not one of mon, tue, wed, thu, fri, sat and sun",
                       range->first < 0 ? first : last);
    if (first != last && range->first == range->last)
        return INVALID(err, "a range needs two different days; write %s alone, or mon-sun", first);
    return 0;
}

static int read_time(const char *text, int64_t *seconds, struct drover_error *err)
{
    struct texts parts = split_at(text, ':');
    bool is_valid = parts.count <= TIME_PARTS;
    *seconds = 0;
    for (size_t i = 0; is_valid && i < TIME_PARTS; i++) {
        int64_t part = 0;
        if (i < parts.count)
            is_valid = read_number(parts.items[i], 0, i ? TIME_PART_BASE - 1 : LAST_HOUR, &part);
        *seconds = *seconds * TIME_PART_BASE + part;
    }
    texts_clear(&parts);
    if (!is_valid || *seconds > SECONDS_PER_DAY)
        return INVALID(err, "\"%s\" is not a time from 0 to 24, such as 6, 6:30 or 6:30:15", text);
    return 0;
}

static int read_times(const char *first, const char *last, struct calendar_range *range,
                      struct drover_error *err)
{
    int64_t end;
    if (read_time(first, &range->first, err) < 0 || read_time(last, &end, err) < 0)
        return -1;
    if (range->first == end)
        return INVALID(err, "times need a start and a different end, such as 6-20 or 0-24");
    range->last = end - 1;
    return 0;
}

static int read_range(struct reader *reader, const char *text, range_reader *read,
                      struct calendar_ranges *ranges)
{
    if (++reader->ranges > CALENDAR_MAX_RANGES)
        return INVALID(reader->err, "there may be at most %d days, times and ranges of them",
                       CALENDAR_MAX_RANGES);
    struct texts ends = split_at(text, '-');
    int status = ends.count > 2 ? INVALID(reader->err, "\"%s\" has more than one \"-\"", text)
                                : read(ends.items[0], ends.items[ends.count - 1],
                                       ARRAY_PUSH(ranges), reader->err);
    texts_clear(&ends);
    return status;
}

static int read_list(struct reader *reader, const char *list, range_reader *read,
                     struct calendar_ranges *ranges)
{
    struct texts items = split_at(list, ',');
    int status = 0;
    for (size_t i = 0; status == 0 && i < items.count; i++)
        status = read_range(reader, items.items[i], read, ranges);
    texts_clear(&items);
    return status;
}

static bool starts_with_digit(const char *text)
{
    return isdigit((unsigned char)*text);
}

static bool looks_like_days(const struct reader *reader, const char *part)
{
    if (find_name(duty_names, part) >= 0)
        return false;
    return !starts_with_digit(part) || (reader->is_year && strpbrk(part, "./"));
}

static int read_parts(struct reader *reader, const struct texts *parts,
                      struct calendar_entry *entry)
{
    char **part = parts->items;
    char **end = part + parts->count;
    range_reader *read_days = reader->is_year ? read_dates : read_weekdays;
    if (looks_like_days(reader, *part) && read_list(reader, *part++, read_days, &entry->days) < 0)
        return -1;
    if (part < end && starts_with_digit(*part) &&
        read_list(reader, *part++, read_times, &entry->times) < 0)
        return -1;
    int duty = part < end ? find_name(duty_names, *part) : 0;
    if (duty < 0)
        return INVALID(reader->err, "\"%s\" is not on, off or suspended", *part);
    entry->duty = 1 << duty;
    if (part + 1 < end)
        return INVALID(reader->err, "the state must come last, as in DAYS=TIMES=STATE");
    return 0;
}

static int read_entry(struct reader *reader, const char *text, struct calendar_entries *entries)
{
    if (entries->count == CALENDAR_MAX_RANGES)
        return INVALID(reader->err, "there may be at most %d entries", CALENDAR_MAX_RANGES);
    struct texts parts = split_at(text, '=');
    int status = read_parts(reader, &parts, ARRAY_PUSH(entries));
    texts_clear(&parts);
    return status < 0 ? FAIL_IN(reader->err, "in \"%.60s\"", text) : 0;
}

/* Blanks separate entries, except next to a character that joins. */
static struct texts split_entries(const char *text)
{
    struct texts words = { 0 };
    struct texts entries = { 0 };
    struct buffer entry = { 0 };
    texts_split(&words, text, " \t");
    for (size_t i = 0; i < words.count; i++) {
        buffer_add_text(&entry, words.items[i]);
        bool is_last = i + 1 == words.count;
        if (is_last ||
            (!strchr(JOINERS, entry.data[entry.size - 1]) && !strchr(JOINERS, *words.items[i + 1])))
            texts_adopt(&entries, buffer_take_text(&entry));
    }
    texts_clear(&words);
    return entries;
}

static int read_entries(struct reader reader, const char *text, struct calendar_entries *entries)
{
    if (value_is_none(text))
        return 0;
    struct texts texts = split_entries(text);
    int status = 0;
    for (size_t i = 0; status == 0 && i < texts.count; i++)
        status = read_entry(&reader, texts.items[i], entries);
    texts_clear(&texts);
    return status;
}

int calendar_parse(const char *name, const char *year, const char *week, struct calendar *calendar,
                   struct drover_error *err)
{
    *calendar = (struct calendar){ .name = name };
    if (read_entries((struct reader){ .is_year = true, .err = err }, year, &calendar->year) < 0)
        return -1;
    return read_entries((struct reader){ .err = err }, week, &calendar->week);
}

static void clear_entries(struct calendar_entries *entries)
{
    ARRAY_EACH(entry, entries) {
        ARRAY_CLEAR(&entry->days);
        ARRAY_CLEAR(&entry->times);
    }
    ARRAY_CLEAR(entries);
}

void calendar_clear(struct calendar *calendar)
{
    clear_entries(&calendar->year);
    clear_entries(&calendar->week);
}

static int check(const char *year, const char *week, struct drover_error *err)
{
    struct calendar calendar;
    int status = calendar_parse(NULL, year, week, &calendar, err);
    calendar_clear(&calendar);
    return status;
}

int calendar_check_year(const char *value, struct drover_error *err)
{
    return check(value, CONFIG_NONE, err);
}

int calendar_check_week(const char *value, struct drover_error *err)
{
    return check(CONFIG_NONE, value, err);
}
