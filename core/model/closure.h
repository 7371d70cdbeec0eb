/* The states that a queue's own rules put it in: A, C, D and S. */
#ifndef DROVER_MODEL_CLOSURE_H
#define DROVER_MODEL_CLOSURE_H

#include "model/cluster.h"

/* Whether an instance has any rule that can close it or suspend its tasks. */
bool closure_is_possible(const struct instance *instance);

/* Its enum queue_flag, from its calendar as last advanced, its superiors and its host's load. */
int64_t closure_flags(const struct instance *instance);

/* Why it has one of those flags, or either of the calendar's; else NULL. The caller frees it. */
char *closure_reason(const struct instance *instance, int64_t flag);

#endif
