/* A drover-hook process and the calls that wait for it. One that hangs or dies is replaced. */
#ifndef DROVER_MASTER_HOOK_WORKER_H
#define DROVER_MASTER_HOOK_WORKER_H

#include "helper/helper.h"
#include "wire/hook_messages.h"

struct hook_worker;
struct hook_call;

/* It may take things out of the answer. */
typedef void hook_answered(void *context, struct hook_answer *answer);

/* The process starts with the first call. The root outlives the worker. */
struct hook_worker *hook_worker_create(uv_loop_t *loop, const char *root) NEVER_NULL;
/* Calls that are still open get no answer. Accepts NULL. */
void hook_worker_destroy(struct hook_worker *worker);

/* Calls `answered` once, later. NULL if too many calls are waiting, or no process can be started.
 */
struct hook_call *hook_worker_call(struct hook_worker *worker, const struct hook_request *request,
                                   hook_answered *answered, void *context,
                                   struct drover_error *err);

/* For a call that has not been answered yet: it never will be. */
void hook_call_abandon(struct hook_call *call);

#endif
