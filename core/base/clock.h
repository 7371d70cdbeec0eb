/* Time. Moments are milliseconds since 1970 throughout Drover, and 0 means "never". */
#ifndef DROVER_BASE_CLOCK_H
#define DROVER_BASE_CLOCK_H

#include <stdint.h>

#include "base/error.h"
#include "base/units.h"

#define MS_PER_SECOND INT64_C(1000)

enum time_style {
    TIME_ISO,     /* 2031-02-03T04:05:06 */
    TIME_LISTING, /* 02/03/2031 04:05:06 */
    TIME_LONG,    /* Mon Feb  3 04:05:06 2031 */
};

/* The wall clock. */
int64_t clock_now(void);
/* Milliseconds on a clock that is never set, for time-outs. */
int64_t clock_monotonic(void);
/* The same in microseconds. */
int64_t clock_microseconds(void);
/* The same, but it goes on while the machine sleeps, for leases. */
int64_t clock_since_boot(void);
void clock_sleep(int64_t milliseconds);

/* A moment in local time. */
struct label clock_format(int64_t moment, enum time_style style);
/* Reads [[CC]YY]MMDDhhmm[.SS] as local time; the year defaults to that of `now`. */
int clock_parse(const char *text, int64_t now, int64_t *moment, struct drover_error *err);

#endif
