/*
 * Grid Engine's wildcard expressions: shell patterns combined with !, & and |, which bind in that
 * order, and parentheses. For example "gpu-4*|gpu-5*" and "!(a|b)".
 */
#ifndef DROVER_MODEL_PATTERN_H
#define DROVER_MODEL_PATTERN_H

#include "base/error.h"
#include "base/text.h"

enum {
    PATTERN_MAX_LENGTH = 16384,
    PATTERN_MAX_DEPTH = 32
};

enum letter_case {
    MATCH_CASE,
    IGNORE_CASE
};

/* Says what is wrong with a pattern, if anything is. */
int pattern_check(const char *pattern, struct drover_error *err);
/* Whether a pattern matches only itself. */
bool pattern_is_plain(const char *pattern);
/* A malformed pattern matches nothing. */
bool pattern_matches(const char *pattern, const char *text, enum letter_case letter_case);
/* Whether `text` equals, or is matched by, any of the patterns. */
bool patterns_match(const struct texts *patterns, const char *text);
/* Whether "QUEUE" or "QUEUE@HOST", where each part is a pattern, names this queue instance. */
bool pattern_matches_instance(const char *pattern, const char *queue, const char *host);

#endif
