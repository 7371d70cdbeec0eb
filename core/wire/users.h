/* Who a user is. The name service may hang, so look-ups run off the loop and are cached. */
#ifndef DROVER_WIRE_USERS_H
#define DROVER_WIRE_USERS_H

#include <uv.h>

#include "wire/host_messages.h"

struct users;

struct user {
    struct login login; /* with a NULL name if the user is unknown */
    char *group;        /* the name of login.gid, or its number */
};

/* In place of a `gid`: the one that this host gives the user. */
enum {
    USERS_OWN_GROUP = -1
};

/* `user` is valid during the call. */
typedef void users_found(void *context, const struct user *user);

struct users *users_create(uv_loop_t *loop) NEVER_NULL;
/* Call it once the loop has run out. Accepts NULL. */
void users_destroy(struct users *users);

/*
 * Looks a user up by `name`, or by `uid` if that is NULL, with `gid` as their primary group.
 * Calls `found` exactly once, perhaps before returning. The daemon's own user is always known,
 * if only by number, so that a personal cluster works in a container that lacks a passwd entry.
 */
void users_find(struct users *users, const char *name, int64_t uid, int64_t gid, users_found *found,
                void *context);

#endif
