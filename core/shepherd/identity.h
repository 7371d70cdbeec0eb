/* Acting with a user's rights. In a personal cluster the daemons are that user already. */
#ifndef DROVER_SHEPHERD_IDENTITY_H
#define DROVER_SHEPHERD_IDENTITY_H

#include "base/error.h"
#include "wire/host_messages.h"

/* Looks up a method's user. The name service may hang, so call it only in a child. */
int identity_find(const char *name, struct login *login, struct drover_error *err);
/* Becomes the user, for good. */
int identity_assume(const struct login *login, struct drover_error *err);
/* Makes the user the owner of an open file. Returns -1 and sets errno on failure. */
int identity_give(const struct login *login, int fd);
/* Calls `action` in a child that has become the user, and waits for that. */
void identity_run_as(const struct login *login, void (*action)(const void *context),
                     const void *context);

#endif
