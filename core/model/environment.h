/* Environments: lists of "NAME=VALUE". They are packed, each followed by a NUL, for the store. */
#ifndef DROVER_MODEL_ENVIRONMENT_H
#define DROVER_MODEL_ENVIRONMENT_H

#include "base/text.h"

/* "NAME=VALUE". The caller frees it. */
char *environment_entry(const char *name, const char *value) NEVER_NULL;
/* A variable's value, or NULL. */
const char *environment_get(const struct texts *environment, const char *name);
/* Sets a variable, or removes it if `value` is NULL. */
void environment_set(struct texts *environment, const char *name, const char *value);
/* Sets each of `additions`. The cost is linear, however long both lists are. */
void environment_merge(struct texts *environment, const struct texts *additions);

/* The caller frees the result. */
struct bytes environment_pack(const struct texts *environment);
/* Appends the packed variables. */
void environment_unpack(struct texts *environment, const struct bytes *packed);

#endif
