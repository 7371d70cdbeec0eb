#include "basics.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void *insist(void *memory)
{
    if (!memory)
        abort();
    return memory;
}

/* Storage doubles whenever the count reaches a power of two. */
void *vector_grow(void *items, size_t count, size_t size)
{
    if (!items || (count & (count - 1)) == 0)
        items = insist(reallocarray(items, count ? 2 * count : 1, size));
    memset((char *)items + count * size, 0, size);
    return items;
}

void vector_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    if (count > 1)
        qsort(items, count, size, compare);
}

void *zeroed(size_t size)
{
    return insist(calloc(1, size));
}

char *formatted(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return insist(length < 0 ? NULL : text);
}

char *plain_copy(const char *text)
{
    char *copy = insist(strdup(text ? text : ""));
    for (char *c = copy; *c; c++)
        if (*c < ' ' || *c > '~')
            *c = '?';
    return copy;
}

void set_text(char **place, const char *text)
{
    char *copy = plain_copy(text);
    free(*place);
    *place = copy;
}

int compare_numbers(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}
