#include "wire/precheck.h"

#include <stdint.h>

#include "base/memory.h"

enum counted {
    NOTHING,
    BYTES,
    VALUES,
    PAIRS
};

/* A family of first bytes, from the msgpack specification. Extension types are not used. */
static const struct format {
    unsigned char first;
    unsigned char last;
    unsigned char width; /* of the number that follows; 0 if that is in the first byte */
    enum counted counts;
} formats[] = {
    { 0x00, 0x7f, 0, NOTHING }, { 0x80, 0x8f, 0, PAIRS },   { 0x90, 0x9f, 0, VALUES },
    { 0xa0, 0xbf, 0, BYTES },   { 0xc0, 0xc0, 0, NOTHING }, { 0xc2, 0xc3, 0, NOTHING },
    { 0xc4, 0xc4, 1, BYTES },   { 0xc5, 0xc5, 2, BYTES },   { 0xc6, 0xc6, 4, BYTES },
    { 0xca, 0xca, 4, NOTHING }, { 0xcb, 0xcb, 8, NOTHING }, { 0xcc, 0xcc, 1, NOTHING },
    { 0xcd, 0xcd, 2, NOTHING }, { 0xce, 0xce, 4, NOTHING }, { 0xcf, 0xcf, 8, NOTHING },
    { 0xd0, 0xd0, 1, NOTHING }, { 0xd1, 0xd1, 2, NOTHING }, { 0xd2, 0xd2, 4, NOTHING },
    { 0xd3, 0xd3, 8, NOTHING }, { 0xd9, 0xd9, 1, BYTES },   { 0xda, 0xda, 2, BYTES },
    { 0xdb, 0xdb, 4, BYTES },   { 0xdc, 0xdc, 2, VALUES },  { 0xdd, 0xdd, 4, VALUES },
    { 0xde, 0xde, 2, PAIRS },   { 0xdf, 0xdf, 4, PAIRS },   { 0xe0, 0xff, 0, NOTHING },
};

static const struct format *format_of(unsigned char first)
{
    for (size_t i = 0; i < LENGTH_OF(formats); i++)
        if (first <= formats[i].last)
            return first >= formats[i].first ? &formats[i] : NULL;
    return NULL;
}

bool precheck_msgpack(const void *data, size_t size, size_t max_values)
{
    const unsigned char *bytes = data;
    size_t offset = 0;
    for (uint64_t seen = 0, expected = 1; seen < expected; seen++) {
        const struct format *format = offset < size ? format_of(bytes[offset]) : NULL;
        if (!format || format->width >= size - offset)
            return false;
        uint64_t number = bytes[offset++] - format->first;
        for (size_t i = 0; i < format->width; i++)
            number = number << 8 | bytes[offset++];

        if (format->counts == BYTES)
            offset += number;
        else if (format->counts != NOTHING)
            expected += format->counts == PAIRS ? 2 * number : number;
        if (expected > max_values)
            return false;
    }
    return offset == size;
}
