/* A burst leaves a token for every waiting job, so they lie in one array and not in a map. */
#include "master/tokens.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/map.h"
#include "base/memory.h"

enum {
    LIFETIME_SECONDS = 120, /* far longer than a client keeps retrying */
    LEAST_CAPACITY = 64,
};

struct token {
    int64_t value;
    int64_t job;
    uint32_t expiry; /* in seconds */
    uint32_t older;  /* the next in its chain */
};

static uint32_t *chain_of(const struct tokens *tokens, int64_t value)
{
    return &tokens->chains[map_hash(&value, sizeof value) % (tokens->capacity / 2)];
}

static void append(struct tokens *tokens, struct token token)
{
    uint32_t *chain = chain_of(tokens, token.value);
    token.older = *chain;
    tokens->by_age[tokens->end++] = token;
    *chain = (uint32_t)tokens->end;
}

/* Leaves the expired ones behind. */
static void move_house(struct tokens *tokens)
{
    struct tokens old = *tokens;
    size_t capacity = 2 * (old.end - old.first) + LEAST_CAPACITY;
    *tokens = (struct tokens){ .by_age = xrealloc(NULL, capacity * sizeof *tokens->by_age),
                               .capacity = capacity,
                               .chains = xalloc(capacity / 2 * sizeof *tokens->chains) };
    for (size_t i = old.first; i < old.end; i++)
        append(tokens, old.by_age[i]);
    tokens_clear(&old);
}

void tokens_add(struct tokens *tokens, int64_t value, int64_t job, int64_t now)
{
    if (tokens->end == tokens->capacity)
        move_house(tokens);
    uint32_t expiry = (uint32_t)(now / MS_PER_SECOND + LIFETIME_SECONDS);
    append(tokens, (struct token){ .value = value, .job = job, .expiry = expiry });
}

int64_t tokens_find(const struct tokens *tokens, int64_t value)
{
    uint32_t place = tokens->capacity ? *chain_of(tokens, value) : 0;
    for (; place > tokens->first; place = tokens->by_age[place - 1].older)
        if (tokens->by_age[place - 1].value == value)
            return tokens->by_age[place - 1].job;
    return 0;
}

int64_t tokens_expire_one(struct tokens *tokens, int64_t now)
{
    if (tokens->first == tokens->end || tokens->by_age[tokens->first].expiry >= now / MS_PER_SECOND)
        return 0;
    return tokens->by_age[tokens->first++].job;
}

void tokens_clear(struct tokens *tokens)
{
    free(tokens->by_age);
    free(tokens->chains);
    *tokens = (struct tokens){ 0 };
}
