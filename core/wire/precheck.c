#include "wire/precheck.h"

#include <stdbool.h>
#include <stdint.h>

enum counted {
    UNUSED,
    NOTHING,
    BYTES,
    VALUES,
    PAIRS
};

/* By first byte, from the msgpack specification. Extension types are not used. */
/* clang-format off */
static const struct format {
    unsigned char counts; /* enum counted */
    unsigned char width;  /* of the number that follows */
    unsigned char mask;   /* for a number in the first byte itself */
} formats[UINT8_MAX + 1] = {
    [0x00 ... 0x7f] = { NOTHING, 0, 0 }, [0xe0 ... 0xff] = { NOTHING, 0, 0 },
    [0x80 ... 0x8f] = { PAIRS, 0, 0x0f }, [0xde] = { PAIRS, 2, 0 }, [0xdf] = { PAIRS, 4, 0 },
    [0x90 ... 0x9f] = { VALUES, 0, 0x0f }, [0xdc] = { VALUES, 2, 0 }, [0xdd] = { VALUES, 4, 0 },
    [0xa0 ... 0xbf] = { BYTES, 0, 0x1f },
    [0xc0] = { NOTHING, 0, 0 }, [0xc2] = { NOTHING, 0, 0 }, [0xc3] = { NOTHING, 0, 0 },
    [0xc4] = { BYTES, 1, 0 }, [0xc5] = { BYTES, 2, 0 }, [0xc6] = { BYTES, 4, 0 },
    [0xca] = { NOTHING, 4, 0 }, [0xcb] = { NOTHING, 8, 0 },
    [0xcc] = { NOTHING, 1, 0 }, [0xcd] = { NOTHING, 2, 0 },
    [0xce] = { NOTHING, 4, 0 }, [0xcf] = { NOTHING, 8, 0 },
    [0xd0] = { NOTHING, 1, 0 }, [0xd1] = { NOTHING, 2, 0 },
    [0xd2] = { NOTHING, 4, 0 }, [0xd3] = { NOTHING, 8, 0 },
    [0xd9] = { BYTES, 1, 0 }, [0xda] = { BYTES, 2, 0 }, [0xdb] = { BYTES, 4, 0 },
};
/* clang-format on */

struct header {
    enum counted counts; /* UNUSED if it is malformed or cut short */
    size_t size;
    uint64_t number;
};

static inline struct header header_at(const unsigned char *bytes, size_t offset, size_t size)
{
    if (offset >= size || formats[bytes[offset]].width >= size - offset)
        return (struct header){ 0 };
    const struct format *format = &formats[bytes[offset]];
    uint64_t number = bytes[offset] & format->mask;
    for (size_t i = 1; format->counts != NOTHING && i <= format->width; i++)
        number = number << 8 | bytes[offset + i];
    return (struct header){ format->counts, 1U + format->width, number };
}

/* Returns the size of the first value, or 0. `*count` gets how many values it is made of. */
static size_t walk(const unsigned char *bytes, size_t size, size_t most, size_t *count)
{
    size_t offset = 0;
    uint64_t expected = 1;
    for (uint64_t seen = 0; seen < expected; seen++) {
        struct header header = header_at(bytes, offset, size);
        offset += header.size;
        if (header.counts == BYTES)
            offset += header.number;
        else if (header.counts != NOTHING)
            expected += header.counts == PAIRS ? 2 * header.number : header.number;
        if (header.counts == UNUSED || expected > most)
            return 0;
    }
    *count = expected;
    return offset <= size ? offset : 0;
}

size_t precheck_msgpack(const void *data, size_t size, size_t most)
{
    size_t count = 0;
    return walk(data, size, most, &count) == size ? count : 0;
}

size_t precheck_value_size(const void *data, size_t size)
{
    size_t count;
    return walk(data, size, size, &count);
}

size_t precheck_map_header(const void *data, size_t size, size_t *pairs)
{
    struct header header = header_at(data, 0, size);
    *pairs = header.number;
    return header.counts == PAIRS ? header.size : 0;
}
