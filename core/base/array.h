/*
 * Typed arrays that grow. A zeroed one is empty. Storage doubles whenever the count reaches a
 * power of two, so an array needs no capacity field and is only two words long.
 */
#ifndef DROVER_BASE_ARRAY_H
#define DROVER_BASE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include "base/memory.h"

/* The members of an array: `struct points { ARRAY_MEMBERS(struct point); }`. */
#define ARRAY_MEMBERS(type)  \
    __typeof__(type) *items; \
    size_t count

#define ARRAY_OF(type)       \
    struct {                 \
        ARRAY_MEMBERS(type); \
    }

/* Appends a zeroed item and gives its address, which is valid until the next push. */
#define ARRAY_PUSH(array)                                                                      \
    ((array)->items = array_make_room((array)->items, (array)->count, ARRAY_ITEM_SIZE(array)), \
     &(array)->items[(array)->count++])

#define ARRAY_ITEM_SIZE(array) sizeof(__typeof__(*(array)->items))

/* Runs the statement that follows with `item` pointing at each item in turn. */
#define ARRAY_EACH(item, array)                                \
    for (__typeof__(*(array)->items) *(item) = (array)->items; \
         (item) && (item) < (array)->items + (array)->count; (item)++)

/* Makes room before an index, and gives the address of that item, for the caller to fill. */
#define ARRAY_INSERT(array, index)                                           \
    ((void)ARRAY_PUSH(array),                                                \
     array_open_gap(&(array)->items[index], (array)->items + (array)->count, \
                    ARRAY_ITEM_SIZE(array)),                                 \
     &(array)->items[index])

/* Removes the item at an address, keeping the order of the rest. */
#define ARRAY_REMOVE(array, item) \
    array_close_gap((item), (array)->items + (array)->count--, ARRAY_ITEM_SIZE(array))

/* Frees the storage, but nothing that the items point to, and leaves the array empty. */
#define ARRAY_CLEAR(array) (free((array)->items), (array)->items = NULL, (array)->count = 0)

/* As qsort. */
#define ARRAY_SORT(array, compare) \
    array_sort((array)->items, (array)->count, ARRAY_ITEM_SIZE(array), compare)

struct integers {
    ARRAY_MEMBERS(int64_t);
};

/* Orders two int64_t, or two structures that start with one, for qsort and bsearch. */
int compare_integers(const void *a, const void *b);

/* Sorts the numbers, and drops repeats. */
void integers_sort_unique(struct integers *numbers);
/* Whether a sorted array holds a number. */
bool integers_contain(const struct integers *sorted, int64_t number);

/* The workings of the macros above. */
void *array_make_room(void *items, size_t count, size_t item_size) NEVER_NULL;
void array_open_gap(void *item, const void *end, size_t item_size);
void array_close_gap(void *item, const void *end, size_t item_size);
void array_sort(void *items, size_t count, size_t item_size,
                int (*compare)(const void *, const void *));

#endif
