/* Finds the name that somebody probably meant. */
#ifndef DROVER_BASE_SPELLING_H
#define DROVER_BASE_SPELLING_H

#include "base/units.h"

/* A search. Set `typed`, and leave the rest zeroed. It borrows every string. */
struct spelling {
    const char *typed;
    const char *best; /* NULL while nothing is near enough */
    size_t distance;
};

void spelling_consider(struct spelling *spelling, const char *candidate);

/* "; did you mean "slots"?", or nothing, for the end of a message. */
struct label spelling_hint(const struct spelling *spelling);

#endif
