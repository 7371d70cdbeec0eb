/* Recent submissions by their tokens, remembered so that a retry makes no second job. */
#ifndef DROVER_MASTER_TOKENS_H
#define DROVER_MASTER_TOKENS_H

#include <stddef.h>
#include <stdint.h>

/* It starts zeroed. */
struct tokens {
    struct token *by_age;
    size_t first; /* those before it have expired */
    size_t end;
    size_t capacity;
    uint32_t *chains; /* by a token's hash, the place of the newest; counted from 1 */
};

/* `now` is on the monotonic clock, here and below. */
void tokens_add(struct tokens *tokens, int64_t value, int64_t job, int64_t now);
/* The job that a token made, or 0. */
int64_t tokens_find(const struct tokens *tokens, int64_t value);
/* Forgets the oldest if its time is up, and returns its job; or 0. */
int64_t tokens_expire_one(struct tokens *tokens, int64_t now);
void tokens_clear(struct tokens *tokens);

#endif
