/* What a hook can do with its subject, such as rejecting a job or signalling it. */
#ifndef DROVER_HOOK_ACTIONS_H
#define DROVER_HOOK_ACTIONS_H

#include "hook/call.h"

/* Those that this call has, counting from 0; NULL after the last. */
const char *action_name_at(struct drover_call *call, size_t index);

/* As `act` in drover/hook.h, for an action that this call has. */
int action_perform(struct drover_call *call, const char *name, const struct drover_datum *arguments,
                   struct drover_datum *results, struct drover_error *err);

#endif
