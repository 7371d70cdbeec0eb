#include "lmstat.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define SERVER_HEADING "License server status"
#define DIGITS "0123456789"

enum {
    MOST_DIGITS = 9,
    DECIMAL = 10
};

struct reader {
    struct lmstat *report;
    const char *server;             /* the last heading that named one, or NULL */
    struct lmstat_feature *feature; /* whose lines come now, or NULL */
};

/* The functions that take a cursor move it past what they recognise. */

static void skip_blanks(char **cursor)
{
    *cursor += strspn(*cursor, " \t");
}

/* Blanks before the words do not count, nor does letter case. */
static bool take_words(char **cursor, const char *words)
{
    char *start = *cursor;
    skip_blanks(&start);
    if (strncasecmp(start, words, strlen(words)) != 0)
        return false;
    *cursor = start + strlen(words);
    return true;
}

static bool starts_with(char *line, const char *words)
{
    return take_words(&line, words);
}

static bool take_number(char **cursor, int64_t *number)
{
    skip_blanks(cursor);
    size_t length = strspn(*cursor, DIGITS);
    if (length == 0 || length > MOST_DIGITS)
        return false;
    *number = strtol(*cursor, cursor, DECIMAL);
    return true;
}

static bool take_seats(char **cursor, int64_t *seats)
{
    return take_number(cursor, seats) &&
           (take_words(cursor, "licenses") || take_words(cursor, "license"));
}

static char *find_last(char *text, const char *piece)
{
    char *last = NULL;
    for (char *found = strcasestr(text, piece); found; found = strcasestr(found + 1, piece))
        last = found;
    return last;
}

/* Storage doubles whenever the count reaches a power of two. NULL if memory runs out. */
static void *make_room(void *items, size_t count, size_t size)
{
    bool is_full = (count & (count - 1)) == 0;
    return is_full ? reallocarray(items, count ? 2 * count : 1, size) : items;
}

struct lmstat_feature *lmstat_find(const struct lmstat *report, const char *name)
{
    for (size_t i = 0; i < report->feature_count; i++)
        if (strcasecmp(report->features[i].name, name) == 0)
            return &report->features[i];
    return NULL;
}

static struct lmstat_feature *find_or_add(struct lmstat *report, const char *name, size_t length)
{
    char *copy = strndup(name, length);
    struct lmstat_feature *known = copy ? lmstat_find(report, copy) : NULL;
    struct lmstat_feature *features =
        copy && !known ? make_room(report->features, report->feature_count, sizeof *features)
                       : NULL;
    if (!features) {
        free(copy);
        return known;
    }
    report->features = features;
    features[report->feature_count] = (struct lmstat_feature){ .name = copy };
    return &features[report->feature_count++];
}

static void note_bad_line(struct lmstat_feature *feature, const char *line)
{
    if (!feature->bad_line)
        feature->bad_line = line;
}

static bool read_totals(struct lmstat_feature *feature, char *cursor)
{
    if (take_words(&cursor, "(Uncounted")) {
        feature->is_uncounted = feature->issued == 0;
        return true;
    }
    int64_t issued;
    int64_t in_use;
    if (!take_words(&cursor, "(Total of") || !take_seats(&cursor, &issued) ||
        !take_words(&cursor, "issued;") || !take_words(&cursor, "Total of") ||
        !take_seats(&cursor, &in_use) || !take_words(&cursor, "in use)") || *cursor)
        return false;
    feature->issued += issued;
    feature->in_use += in_use;
    feature->is_uncounted = feature->is_uncounted && issued == 0;
    return true;
}

/*
 * lmstat reports on a server once for each time that the licence path names it, as with the three
 * members of a redundant one. Under one heading, a feature may well be listed twice.
 */
static bool is_repeat(const struct lmstat_feature *feature, const char *server)
{
    for (size_t i = 0; server && i < feature->server_count; i++)
        if (feature->servers[i] != server && strcasecmp(feature->servers[i], server) == 0)
            return true;
    return false;
}

static int note_server(struct lmstat_feature *feature, const char *server)
{
    const char **servers = make_room(feature->servers, feature->server_count, sizeof *servers);
    if (!servers)
        return -1;
    servers[feature->server_count++] = server;
    feature->servers = servers;
    return 0;
}

/* `rest` is what follows "Users of". */
static int begin_feature(struct reader *reader, const char *line, char *rest)
{
    skip_blanks(&rest);
    size_t length = strcspn(rest, ": ");
    struct lmstat_feature *feature = find_or_add(reader->report, rest, length);
    if (!feature)
        return -1;
    reader->feature = is_repeat(feature, reader->server) ? NULL : feature;
    if (!reader->feature)
        return 0;
    if (rest[length] != ':' || !read_totals(feature, rest + length + 1))
        note_bad_line(feature, line);
    return reader->server ? note_server(feature, reader->server) : 0;
}

/* What may follow a checkout's start time. */
static bool read_extras(char *cursor, struct lmstat_checkout *checkout)
{
    int64_t pid;
    for (;;) {
        if (take_words(&cursor, ", PID:")) {
            if (!take_number(&cursor, &pid))
                return false;
        } else if (take_words(&cursor, ",")) {
            if (!take_seats(&cursor, &checkout->seats))
                return false;
        } else if (take_words(&cursor, "(linger:")) {
            checkout->lingers = true;
            cursor += strspn(cursor, DIGITS " /");
            if (!take_words(&cursor, ")"))
                return false;
        } else {
            return !*cursor;
        }
    }
}

/* The end of "Mon 3/2 9:05", or NULL. */
static char *skip_start_time(char *cursor)
{
    while (isalpha((unsigned char)*cursor))
        cursor++;
    skip_blanks(&cursor);
    size_t date = strspn(cursor, DIGITS "/");
    cursor += date;
    skip_blanks(&cursor);
    size_t time = strspn(cursor, DIGITS ":");
    return date && memchr(cursor, ':', time) ? cursor + time : NULL;
}

/* From the right, since the user and the display can hold anything. A bad line is left whole. */
static bool read_checkout(char *line, struct lmstat_checkout *checkout)
{
    static const char joint[] = "), start ";
    char *handle_end = find_last(line, joint);
    char *handle = handle_end ? memrchr(line, '(', (size_t)(handle_end - line)) : NULL;
    if (!handle || handle == line)
        return false;
    char *start = handle_end + strlen(joint);
    char *start_end = skip_start_time(start);
    *checkout =
        (struct lmstat_checkout){ .who = line, .handle = handle + 1, .start = start, .seats = 1 };
    if (!start_end || !read_extras(start_end, checkout))
        return false;
    *start_end = '\0';
    *handle_end = '\0';
    handle[-1] = '\0';
    char *version = find_last(line, " (v");
    if (version)
        *version = '\0';
    return true;
}

/* Pools, reservations and queued requests add nothing to what the totals say. */
static bool is_remark(char *line)
{
    static const char *const openings[] = { "\"", "floating license", "nodelocked license",
                                            "uncounted nodelocked", "vendor_string:" };
    for (size_t i = 0; i < sizeof openings / sizeof *openings; i++)
        if (starts_with(line, openings[i]))
            return true;
    int64_t seats;
    char *queued = find_last(line, ") queued for ");
    if (queued)
        return take_words(&queued, ") queued for") && take_seats(&queued, &seats);
    return take_number(&line, &seats) &&
           (starts_with(line, "RESERVATION") || starts_with(line, "UNUSED RESERVATION"));
}

static int read_detail(struct lmstat_feature *feature, char *line)
{
    struct lmstat_checkout checkout;
    if (!read_checkout(line, &checkout)) {
        if (!is_remark(line))
            note_bad_line(feature, line);
        return 0;
    }
    struct lmstat_checkout *all =
        make_room(feature->checkouts, feature->checkout_count, sizeof *all);
    if (!all)
        return -1;
    all[feature->checkout_count++] = checkout;
    feature->checkouts = all;
    return 0;
}

static bool begins_server(char *line)
{
    return starts_with(line, "-----") || starts_with(line, SERVER_HEADING) ||
           starts_with(line, "Vendor daemon status") || starts_with(line, "Feature usage info") ||
           starts_with(line, "Error getting status") || starts_with(line, "lmutil - ");
}

static bool is_complaint(const char *line)
{
    return strcasestr(line, "error") || strcasestr(line, "cannot") || strcasestr(line, " is down");
}

static char *trim(char *line)
{
    size_t length = strlen(line);
    while (length && isspace((unsigned char)line[length - 1]))
        line[--length] = '\0';
    /* Saved files that were put together have one at each joint. */
    take_words(&line, BYTE_ORDER_MARK);
    skip_blanks(&line);
    return line;
}

static int read_line(struct reader *reader, char *line)
{
    char *rest = line;
    reader->report->last_line = line;
    if (take_words(&rest, "Users of "))
        return begin_feature(reader, line, rest);
    if (reader->feature && !begins_server(line))
        return read_detail(reader->feature, line);
    reader->feature = NULL;
    if (starts_with(line, SERVER_HEADING))
        reader->server = line;
    if (is_complaint(line))
        reader->report->complaint = line;
    return 0;
}

int lmstat_read(char *text, struct lmstat *report)
{
    struct reader reader = { .report = report };
    while (text) {
        char *line = trim(strsep(&text, "\r\n"));
        if (*line && read_line(&reader, line) < 0)
            return -1;
    }
    return 0;
}

void lmstat_clear(struct lmstat *report)
{
    for (size_t i = 0; i < report->feature_count; i++) {
        free((char *)report->features[i].name);
        free(report->features[i].checkouts);
        free(report->features[i].servers);
    }
    free(report->features);
    *report = (struct lmstat){ 0 };
}
