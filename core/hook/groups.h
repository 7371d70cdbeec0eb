/* A subject's fields that have members of their own, such as a job's env and requests. */
#ifndef DROVER_HOOK_GROUPS_H
#define DROVER_HOOK_GROUPS_H

#include "hook/call.h"

/* Each counts from 0, and gives NULL after the last. */
const char *group_name_at(struct drover_call *call, size_t index);
const char *group_member_at(struct drover_call *call, const char *group, size_t index);

/* Leaves `value` alone if there is no such member. */
void group_get(struct drover_call *call, const char *group, const char *name,
               struct drover_datum *value);
int group_set(struct drover_call *call, const char *group, const char *name,
              const struct drover_datum *value, struct drover_error *err);

#endif
