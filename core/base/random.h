/* Numbers that nobody can guess. */
#ifndef DROVER_BASE_RANDOM_H
#define DROVER_BASE_RANDOM_H

#include <stdint.h>

/* A positive number from the kernel's generator, for tokens and tickets. */
int64_t random_id(void);

#endif
