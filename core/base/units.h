/* Numbers, sizes, durations and truth values, as people write them. */
#ifndef DROVER_BASE_UNITS_H
#define DROVER_BASE_UNITS_H

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"

#define KIB INT64_C(1024)
#define MIB (KIB * KIB)
#define GIB (KIB * MIB)

/* A short string that is returned by value, and so needs no freeing. */
struct label {
    char text[80];
};

/* As snprintf. */
struct label label_format(const char *format, ...) PRINTF_LIKE(1);

/* Each reads the whole of `text`. The error quotes it and says what is expected. */

/* A decimal integer from `min` to `max`. */
int parse_integer(const char *text, int64_t min, int64_t max, int64_t *value,
                  struct drover_error *err);
/* A decimal number, with an optional sign and fraction. */
int parse_real(const char *text, double *value, struct drover_error *err);
/* Bytes or INFINITY. K, M, G and T count in 1024s, and k, m, g and t in 1000s; a B may follow. */
int parse_memory(const char *text, double *bytes, struct drover_error *err);
/* Seconds, hours:minutes:seconds or INFINITY. */
int parse_duration(const char *text, double *seconds, struct drover_error *err);
/* y, yes, true or 1, or their opposites, in any letter case. */
int parse_boolean(const char *text, bool *value, struct drover_error *err);

/* "23.5G", with the given number of decimals. */
struct label format_memory(double bytes, int decimals);
/* "01:30:00". */
struct label format_duration(double seconds);

#endif
