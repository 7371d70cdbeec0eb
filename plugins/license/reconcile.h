/*
 * Setting a reading of the server against the book. A checkout is a ticket's if it is by that
 * ticket's user, on one of its hosts, and was not there before the grant. All else that is in use
 * is used outside, and that number stands until the next reading.
 */
#ifndef DROVER_LICENSE_RECONCILE_H
#define DROVER_LICENSE_RECONCILE_H

#include "book.h"

/* What the server showed at some moment between `began` and `ended`. */
struct reading {
    int64_t began;
    int64_t ended;
    int64_t issued; /* or UNCOUNTED */
    int64_t in_use;
    struct checkouts checkouts;
};

/* Takes over the reading's checkouts. */
void reconcile(struct book *book, struct feature *feature, struct reading *reading);

/* The length of "USER HOST" at the start of a checkout's `who`, without the host's domain. */
size_t person_length(const char *who);

#endif
