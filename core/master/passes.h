/* Passes, with which a client gets through to the execd of any host. */
#ifndef DROVER_MASTER_PASSES_H
#define DROVER_MASTER_PASSES_H

#include "master/session.h"

/* Signs a permit, for the door that leads to its host. The caller clears the pass. */
int passes_issue(const struct session *session, const struct permit *permit, struct pass *pass,
                 struct drover_error *err);

/* Has every execd change its door's key. One that is away does so when it returns. */
void passes_void_all(const struct master *master);

#endif
