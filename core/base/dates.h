/* Moments and lengths of time, as people write them. Both come out in milliseconds. */
#ifndef DROVER_BASE_DATES_H
#define DROVER_BASE_DATES_H

#include "base/clock.h"

/* A length above 0: "2h", "1h30m", "3 days", seconds, or hours:minutes:seconds. */
int dates_parse_span(const char *text, int64_t *span, struct drover_error *err);

/*
 * "now", "+2h", what clock_parse reads, or a day, a time of day or both, in local time unless an
 * offset follows: "2031-02-03 04:05", "3 Feb 2031 4pm", "tomorrow 8:00", "sat 6am". A time or a
 * weekday with no date is the next such.
 */
int dates_parse_moment(const char *text, int64_t now, int64_t *moment, struct drover_error *err);

#endif
