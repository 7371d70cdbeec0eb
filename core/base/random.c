#include "base/random.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>

/* Up to 256 bytes come whole or not at all. */
static void fill(void *space, size_t size)
{
    while (getrandom(space, size, 0) != (ssize_t)size) {
        if (errno != EINTR) {
            perror("drover: getrandom");
            abort();
        }
    }
}

struct bytes random_bytes(size_t size)
{
    struct bytes bytes = { xalloc(size), size };
    fill(bytes.data, size);
    return bytes;
}

int64_t random_id(void)
{
    uint64_t bits;
    fill(&bits, sizeof bits);
    return (int64_t)(bits >> 1) | 1;
}
