/* A subject's plain fields, such as a job's name. */
#ifndef DROVER_HOOK_FIELDS_H
#define DROVER_HOOK_FIELDS_H

#include "hook/call.h"

/* Those that this call has, counting from 0; NULL after the last. */
const char *field_name_at(struct drover_call *call, size_t index);

/* Returns false if this call has no such field. */
bool field_get(struct drover_call *call, const char *name, struct drover_datum *value);
int field_set(struct drover_call *call, const char *name, const struct drover_datum *value,
              struct drover_error *err);

#endif
