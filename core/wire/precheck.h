/*
 * msgpack-c allocates whatever an array's header claims, so five bytes can ask for gigabytes.
 * This walks the headers first, allocating nothing.
 */
#ifndef DROVER_WIRE_PRECHECK_H
#define DROVER_WIRE_PRECHECK_H

#include <stddef.h>

/* How many values make up the bytes, if they are exactly one and that is at most `most`; else 0. */
size_t precheck_msgpack(const void *data, size_t size, size_t most);
/* The size of the value that the bytes begin with; 0 if it is malformed or cut short. */
size_t precheck_value_size(const void *data, size_t size);
/* The size of the header of the map that the bytes begin with, or 0; and its number of pairs. */
size_t precheck_map_header(const void *data, size_t size, size_t *pairs);

#endif
