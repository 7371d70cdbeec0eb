/*
 * Only a few of a user's submissions and alterations are under way at once; the others wait their
 * turn here. So one user cannot fill the line for a verifier or a hook, which all users share.
 */
#ifndef DROVER_MASTER_TURNSTILE_H
#define DROVER_MASTER_TURNSTILE_H

#include <stdbool.h>

struct session;

/* Whether the session's request may be served. If not, the session is woken when it may. */
bool turnstile_pass(struct session *session);
/* Gives up the session's place, in or before the turnstile, if it has one. */
void turnstile_leave(struct session *session);

#endif
