/*
 * Who gets the free seats. The cluster that holds least for its share goes first, within it the
 * project that does, and within that the oldest ticket. No seat is kept for a holder that does not
 * wait, so all that is idle can be borrowed. Seats are kept for a ticket that does not fit yet, so
 * one that needs many is not passed for ever.
 */
#ifndef DROVER_LICENSE_ALLOT_H
#define DROVER_LICENSE_ALLOT_H

#include "book.h"

/*
 * Grants tickets, and gives each of the others its obstacle. The tallies are up to date, and those
 * of held seats stay so. Returns false if it has stopped early, to keep the call short.
 */
bool allot_seats(struct book *book, int64_t now);

#endif
