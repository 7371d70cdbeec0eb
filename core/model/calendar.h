/*
 * Calendars: when a queue is on duty, by the wall clock of the process's time zone. Nothing here
 * reads a clock. Moments are in milliseconds.
 */
#ifndef DROVER_MODEL_CALENDAR_H
#define DROVER_MODEL_CALENDAR_H

#include "base/array.h"
#include "base/clock.h"

enum {
    CALENDAR_MAX_RANGES = 512, /* of days and of times together, in each of `year` and `week` */
    CALENDAR_HORIZON_DAYS = 400,
    SECONDS_PER_DAY = 24 * 60 * 60
};

/* Where entries overlap, the higher value counts. They combine into sets. */
enum duty {
    DUTY_OFF = 1 << 0,
    DUTY_SUSPENDED = 1 << 1,
    DUTY_ON = 1 << 2,
};

/*
 * Dates as YYYYMMDD, weekdays from Sunday as 0, or seconds of the day. Both ends are included. If
 * `last` is before `first`, it holds all but what lies between them.
 */
struct calendar_range {
    int64_t first;
    int64_t last;
};

/* An empty list holds everything. */
struct calendar_ranges {
    ARRAY_MEMBERS(struct calendar_range);
};

struct calendar_entry {
    struct calendar_ranges days;
    struct calendar_ranges times;
    enum duty duty;
};

struct calendar_entries {
    ARRAY_MEMBERS(struct calendar_entry);
};

struct calendar {
    const char *name;
    struct calendar_entries year;
    struct calendar_entries week;

    /* As calendar_advance has found them. A moment beyond the horizon is 0. */
    int64_t as_of;
    enum duty duty;
    int64_t next_change;
    int64_t next_opening; /* the first change to DUTY_ON */
};

/* calendar_syntax.c */

/* Borrows the name. The caller clears the calendar, even after a failure. */
int calendar_parse(const char *name, const char *year, const char *week, struct calendar *calendar,
                   struct drover_error *err);
void calendar_clear(struct calendar *calendar);

/* The `check` of each attribute. */
int calendar_check_year(const char *value, struct drover_error *err);
int calendar_check_week(const char *value, struct drover_error *err);

/* The number that stands for a date in a range. January is month 1. */
int64_t calendar_date(int64_t year, int64_t month, int64_t day);

/* calendar.c */

enum duty calendar_duty_at(const struct calendar *calendar, int64_t moment);

/* The first whole second after a moment that has one of these enum duty; 0 beyond the horizon. */
int64_t calendar_find(const struct calendar *calendar, int64_t after, int duties);

/* Brings a calendar to a moment, later or earlier. Returns whether it had to look ahead anew. */
bool calendar_advance(struct calendar *calendar, int64_t now);
/* The moment by which it has to be advanced again. */
int64_t calendar_due(const struct calendar *calendar);

/* `calendar night opens it at 2031-02-03T20:00:00`, about a queue. The caller frees it. */
char *calendar_describe_opening(const struct calendar *calendar) NEVER_NULL;

#endif
