/* Perl-compatible regular expressions, with a bound on the work that a user's one can cause. */
#ifndef DROVER_MODEL_REGEX_H
#define DROVER_MODEL_REGEX_H

#include <stdbool.h>

#include "base/error.h"

struct regex;

/* NULL on failure. */
struct regex *regex_create(const char *pattern, struct drover_error *err);
/* Accepts NULL. */
void regex_destroy(struct regex *regex);

/* 1 if it matches anywhere in the text, 0 if not, and -1 if finding out would take too long. */
int regex_search(const struct regex *regex, const char *text);

#endif
