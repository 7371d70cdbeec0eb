#include "execd/backoff.h"

#include <sys/param.h>

#include "base/error.h"
#include "base/random.h"

enum {
    FIRST_RETRY_MS = 10,
    LONGEST_RETRY_MS = 250,
    LONGEST_REMOTE_RETRY_MS = 1000,
    RETRY_REFUSED_MS = 3000
};

/* Chance keeps a whole farm from calling at the same moment. */
uint64_t backoff_next(struct backoff *backoff, bool is_remote, int refusal)
{
    uint64_t longest = is_remote ? LONGEST_REMOTE_RETRY_MS : LONGEST_RETRY_MS;
    backoff->delay = MIN(MAX(2 * backoff->delay, (uint64_t)FIRST_RETRY_MS), longest);
    if (!is_remote)
        return backoff->delay;
    bool is_refused = refusal == DROVER_ERROR_DENIED || refusal == DROVER_ERROR_NOT_FOUND;
    uint64_t delay = is_refused ? RETRY_REFUSED_MS : backoff->delay;
    return delay - (uint64_t)random_id() % (delay / 2);
}
