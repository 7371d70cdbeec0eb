/* Parting an encoded record by its fields, without decoding it. */
#ifndef DROVER_WIRE_CODEC_DEAL_H
#define DROVER_WIRE_CODEC_DEAL_H

#include <stdbool.h>

#include "base/buffer.h"

enum {
    DEAL_HANDS = 5,
    DEAL_NUMBERS = 128
};

/* Who gets each field, by its number: a set of bits, one for each hand. */
struct deal {
    unsigned char hands[DEAL_NUMBERS];
    unsigned char usual; /* for a number that `hands` leaves at 0 */
    unsigned nested;     /* the number of a record whose own fields are dealt; or 0 */
    const struct deal *inner;
};

/*
 * Appends to each hand an encoding of the same schema that holds only its fields. Returns false if
 * the bytes are no record; their values are not checked.
 */
bool codec_deal(const struct deal *deal, const void *data, size_t size,
                struct buffer hands[DEAL_HANDS]);

#endif
