/* Numbers that nobody can guess. */
#ifndef DROVER_BASE_RANDOM_H
#define DROVER_BASE_RANDOM_H

#include <stdint.h>

#include "base/buffer.h"

/* A positive number from the kernel's generator, for tokens and tickets. */
int64_t random_id(void);
/* So many bytes from the same source, for a key. The caller frees them. */
struct bytes random_bytes(size_t size);

#endif
