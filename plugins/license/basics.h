/* Memory and text. As in the master, running out of memory ends the process. */
#ifndef DROVER_LICENSE_BASICS_H
#define DROVER_LICENSE_BASICS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define SURE __attribute__((returns_nonnull))
#define NEVER INT64_MAX

enum {
    MS_IN_SECOND = 1000
};

/* A growing array, which starts zeroed and is freed through `items`. */
#define VECTOR(type)             \
    struct {                     \
        __typeof__(type) *items; \
        size_t count;            \
    }

/* Appends a zeroed item and gives its address, which is valid until the next one. */
#define APPEND(vector)                                                                        \
    ((vector)->items =                                                                        \
         vector_grow((vector)->items, (vector)->count, sizeof(__typeof__(*(vector)->items))), \
     &(vector)->items[(vector)->count++])

/* Runs the statement that follows with `item` pointing at each in turn. */
#define EACH(item, vector)                                       \
    for (__typeof__(*(vector)->items) *(item) = (vector)->items; \
         (item) && (item) < (vector)->items + (vector)->count; (item)++)

#define SORT(vector, compare) \
    vector_sort((vector)->items, (vector)->count, sizeof(__typeof__(*(vector)->items)), compare)

void *vector_grow(void *items, size_t count, size_t size) SURE;
void vector_sort(void *items, size_t count, size_t size,
                 int (*compare)(const void *, const void *));

/* Returns `memory`, and ends the process if that is NULL. */
void *insist(void *memory) SURE;

/* The caller frees each result. */
void *zeroed(size_t size) SURE;
char *formatted(const char *format, ...) __attribute__((format(printf, 1, 2))) SURE;
/*
 * A copy in which all but printable ASCII is "?", and NULL is "". Names go into JSON and to other
 * clusters, and both sides of every comparison pass through here.
 */
char *plain_copy(const char *text) SURE;
/* Frees `*place`, and puts a plain copy there. */
void set_text(char **place, const char *text);

/* -1, 0 or 1. */
int compare_numbers(int64_t a, int64_t b);

#endif
