/*
 * msgpack-c allocates whatever an array's header claims, so five bytes can ask for gigabytes.
 * This walks the headers first, allocating nothing.
 */
#ifndef DROVER_WIRE_PRECHECK_H
#define DROVER_WIRE_PRECHECK_H

#include <stdbool.h>
#include <stddef.h>

enum {
    PRECHECK_MAX_VALUES = 1 << 21
};

/* Whether the bytes are exactly one value, made of at most PRECHECK_MAX_VALUES. */
bool precheck_msgpack(const void *data, size_t size);

#endif
