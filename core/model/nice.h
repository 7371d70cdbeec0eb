/* The nice values that running jobs get for their tickets. */
#ifndef DROVER_MODEL_NICE_H
#define DROVER_MODEL_NICE_H

#include "base/error.h"

struct nice_range {
    int low;
    int high;
};

/* The `check` of "LOW:HIGH". A comma, a dash, dots or spaces may stand for the colon. */
int check_nice_range(const char *value, struct drover_error *err);
/* Reads a value that has passed that check. */
struct nice_range nice_range_of(const char *value);

/* The value at which a task gets processor time by its tickets, beside one with the `most`. */
int nice_for_tickets(struct nice_range range, double tickets, double most);

#endif
