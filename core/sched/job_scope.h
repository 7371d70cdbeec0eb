/* Which of fairshare_scopes a waiting job competes in. */
#ifndef DROVER_SCHED_JOB_SCOPE_H
#define DROVER_SCHED_JOB_SCOPE_H

#include "sched/backlog.h"

/* These are the SDK's services of the same names, and its header has their contracts. */
const char *scope_name(const struct drover_config *config, size_t index);
size_t job_scope(const struct drover_config *config, const struct drover_job *job);

#endif
