/*
 * Only a few of a user's submissions are under way at once, and only a few of their reads of the
 * store; the others wait their turn here. So one user cannot fill the line for a verifier or a
 * hook, nor keep the store's thread from the next commit.
 */
#ifndef DROVER_MASTER_TURNSTILE_H
#define DROVER_MASTER_TURNSTILE_H

#include <stdbool.h>

struct session;

enum turnstile_stage {
    TURNSTILE_WAITING,
    TURNSTILE_CALLED, /* it has a place, and has not been served with it yet */
    TURNSTILE_INSIDE
};

/*
 * Whether the session's request may have a slice. If not, the session is woken when it may. A
 * submission keeps its place to the end, and a read lines up again for each slice.
 */
bool turnstile_pass(struct session *session);
/* Gives up the session's place, in or before the turnstile, if it has one. */
void turnstile_leave(struct session *session);

#endif
