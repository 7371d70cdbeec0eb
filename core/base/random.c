#include "base/random.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>

int64_t random_id(void)
{
    uint64_t bits;
    while (getrandom(&bits, sizeof bits, 0) != sizeof bits) {
        if (errno != EINTR) {
            perror("drover: getrandom");
            abort();
        }
    }
    return (int64_t)(bits >> 1) | 1;
}
