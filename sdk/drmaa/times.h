/* DRMAA's ways to write a moment and a length of time. */
#ifndef DROVER_DRMAA_TIMES_H
#define DROVER_DRMAA_TIMES_H

#include <stdint.h>

#include "base/error.h"

/*
 * Reads "[[[[CC]YY/]MM/]DD] hh:mm[:ss] [{-|+}UU:uu]", in local time unless it has the offset. What
 * is left out makes it the first such moment that is not before `now`.
 */
int times_parse_moment(const char *text, int64_t now, int64_t *moment, struct drover_error *err);
/* Reads "[[h:]m:]s". */
int times_parse_limit(const char *text, int64_t *seconds, struct drover_error *err);

#endif
