/*
 * How far a caller is believed. On the master's host the kernel says who calls. Another host's
 * execd vouches for its users, and the roles that the configuration gives that host say for which.
 */
#ifndef DROVER_MASTER_TRUST_H
#define DROVER_MASTER_TRUST_H

#include "master/session.h"

/* The enum host_role of a host other than the master's. */
int64_t trust_roles(const struct state *state, const char *host);
/* Refuses a request that the session's host may not make, or not for this user. */
int trust_check(const struct session *session, const struct request_handler *handler,
                struct drover_error *err);
/* Sets whether the caller counts as a manager or an operator, or is a root who does not. */
void trust_weigh(struct session *session);
/* Whether the caller is the user that the master runs as. */
bool trust_is_masters_user(const struct session *session);

#endif
