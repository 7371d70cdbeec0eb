#include "base/array.h"

#include <string.h>

int compare_integers(const void *a, const void *b)
{
    int64_t left = *(const int64_t *)a;
    int64_t right = *(const int64_t *)b;
    return (left > right) - (left < right);
}

void integers_sort_unique(struct integers *numbers)
{
    ARRAY_SORT(numbers, compare_integers);
    size_t kept = 0;
    ARRAY_EACH(number, numbers)
        if (kept == 0 || numbers->items[kept - 1] != *number)
            numbers->items[kept++] = *number;
    numbers->count = kept;
}

bool integers_contain(const struct integers *sorted, int64_t number)
{
    return sorted->count &&
           bsearch(&number, sorted->items, sorted->count, sizeof number, compare_integers);
}

void *array_make_room(void *items, size_t count, size_t item_size)
{
    bool full = (count & (count - 1)) == 0;
    if (full)
        items = xrealloc(items, (count ? 2 * count : 1) * item_size);
    memset((char *)items + count * item_size, 0, item_size);
    return items;
}

void array_open_gap(void *item, const void *end, size_t item_size)
{
    char *rest = (char *)item + item_size;
    memmove(rest, item, (size_t)((const char *)end - rest));
}

void array_close_gap(void *item, const void *end, size_t item_size)
{
    const char *rest = (char *)item + item_size;
    memmove(item, rest, (size_t)((const char *)end - rest));
}

void array_sort(void *items, size_t count, size_t item_size,
                int (*compare)(const void *, const void *))
{
    if (count > 1)
        qsort(items, count, item_size, compare);
}
