/* Programs that a daemon starts, each with a link to it. Jobs are never started this way. */
#ifndef DROVER_HELPER_HELPER_H
#define DROVER_HELPER_HELPER_H

#include "wire/link.h"

struct helper {
    struct link *link;
    uv_process_t process;
    bool exited;
    bool released;
};

/* Runs an installed helper, `arguments[0]`, in a session of its own. NULL on failure. */
struct helper *helper_start(uv_loop_t *loop, struct texts *arguments,
                            const struct link_handlers *handlers, void *owner,
                            struct drover_error *err);
/* Closes the link, which tells the helper to exit. It is reaped later. Accepts NULL. */
void helper_release(struct helper *helper);
/* The same, for one that no longer listens. */
void helper_kill(struct helper *helper);
/* Stops waiting for the helpers that are still alive, so that the loop can run out. */
void helpers_abandon(uv_loop_t *loop);

#endif
