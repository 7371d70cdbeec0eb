/*
 * jsv_allowed_mod. An altered job does not go before the server's JSV again, so while there is one,
 * anyone but a manager may change only what that setting lists.
 */
#ifndef DROVER_MASTER_ALLOWED_CHANGES_H
#define DROVER_MASTER_ALLOWED_CHANGES_H

#include "master/session.h"

/* Refuses a change of one parameter, such as "h", unless it is allowed. */
int allowed_changes_check_one(const struct session *session, const char *parameter,
                              struct drover_error *err);
/* The same for all that differs between a job's spec, `old`, and an alteration of it. */
int allowed_changes_check(const struct session *session, const struct job *job,
                          const struct job_spec *old, const struct alteration *alteration,
                          struct drover_error *err);

#endif
