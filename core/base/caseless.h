/* Comparing ASCII names whatever their letter case. */
#ifndef DROVER_BASE_CASELESS_H
#define DROVER_BASE_CASELESS_H

#include <stdbool.h>
#include <strings.h>

/* For searching a table, in which most names differ in the first letter and so cost no call. */
static inline bool caseless_equal(const char *a, const char *b)
{
    return ((*a ^ *b) & ~('a' ^ 'A')) == 0 && strcasecmp(a, b) == 0;
}

#endif
