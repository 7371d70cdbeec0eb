/*
 * msgpack-c allocates whatever an array's header claims, so five bytes can ask for gigabytes.
 * This walks the headers first, allocating nothing.
 */
#ifndef DROVER_WIRE_PRECHECK_H
#define DROVER_WIRE_PRECHECK_H

#include <stdbool.h>
#include <stddef.h>

/* Whether the bytes are exactly one value, made of at most `max_values`. */
bool precheck_msgpack(const void *data, size_t size, size_t max_values);

#endif
