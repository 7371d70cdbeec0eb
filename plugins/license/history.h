/* What was used and what waited, day by day, by feature and holder. No I/O and no clock. */
#ifndef DROVER_LICENSE_HISTORY_H
#define DROVER_LICENSE_HISTORY_H

#include <jansson.h>

#include "book.h"

#define MS_IN_DAY (INT64_C(86400) * MS_IN_SECOND)

enum {
    DAYS_KEPT = 800
};

enum level {
    LEVEL_TOTAL,
    LEVEL_USED,
    LEVEL_PROMISED,
    LEVEL_OUTSIDE,
    LEVEL_WAITING,
    LEVEL_COUNT
};

enum happening {
    JOB_STARTED,
    JOB_DENIED,
    JOB_ENDED
};

struct day {
    int64_t number; /* since 1970, in UTC */
    char *feature;
    char *cluster; /* "" for the feature as a whole */
    char *project;
    int64_t areas[LEVEL_COUNT]; /* seats times milliseconds */
    int64_t peak_taken;         /* held, or used outside */
    int64_t peak_waiting;
    int64_t starts;
    int64_t denials;

    int64_t levels[LEVEL_COUNT]; /* as they stand */
    int64_t row;                 /* in the store; 0 until it has one */
    bool is_unsaved;
    bool has_event; /* a job has started or ended since it was saved */
};

/* It starts zeroed. */
struct history {
    VECTOR(struct day *) days; /* oldest first */
    int64_t time;              /* up to which the levels are added up */
};

/* Adds up the time since the last call, and takes the levels from the book's tallies. */
void history_follow(struct history *history, struct book *book, int64_t now);
/* Notes what has happened to the job of a granted ticket. */
void history_count(struct history *history, const struct ticket *ticket, enum happening what,
                   int64_t now);
/* The index of the first day that is not before that one. */
size_t history_first_since(const struct history *history, int64_t number);
/* Removes the oldest day if it is over DAYS_KEPT old, and returns its row; or else -1. */
int64_t history_expire(struct history *history, int64_t now);

/* A day as it is stored. */
json_t *day_encode(const struct day *day) SURE;
void history_restore(struct history *history, const json_t *stored, int64_t row);

/*
 * The last so many days of a feature, or with "" of all: a row for each and for each of its
 * holders, or `daily` for each and each day.
 */
json_t *history_report(const struct history *history, const char *feature, int64_t days, bool daily,
                       int64_t now) SURE;

void history_clear(struct history *history);

#endif
