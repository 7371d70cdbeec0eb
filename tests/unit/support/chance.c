#include "support/chance.h"

#include <limits.h>
#include <stdlib.h>

enum {
    DEFAULT_SEED = 1,
    HALF_WORD_BITS = 32
};

uint64_t chance_seed(void)
{
    const char *text = getenv(SEED_VARIABLE);
    return text ? strtoull(text, NULL, 10) : DEFAULT_SEED;
}

/* POSIX fixes this generator's sequence, so a seed means the same on every machine. */
void chance_restart(void)
{
    srand48((long)chance_seed());
}

uint64_t any_bits(void)
{
    uint64_t high = (uint32_t)mrand48();
    return high << HALF_WORD_BITS | (uint32_t)mrand48();
}

size_t any_below(size_t limit)
{
    return (size_t)(drand48() * (double)limit);
}

int64_t any_between(int64_t low, int64_t high)
{
    return low + (int64_t)any_below((size_t)(high - low + 1));
}

bool one_in(size_t times)
{
    return any_below(times) == 0;
}

char *any_text(size_t longest)
{
    size_t length = any_below(longest + 1);
    char *text = xalloc(length + 1);
    for (size_t i = 0; i < length; i++)
        text[i] = (char)any_between(1, UCHAR_MAX);
    return text;
}
