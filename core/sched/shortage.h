/* What a job must wait for when a supply is short, and how that is put in words. */
#ifndef DROVER_SCHED_SHORTAGE_H
#define DROVER_SCHED_SHORTAGE_H

#include "sched/attempt.h"

/* Returns what a portion that a supply is too small for must wait for, and notes why. */
int shortage_refuse(const struct attempt *attempt, const struct instance *instance,
                    const struct supply *supply, const struct portion *portion);

/* The same, for a quota's counter. */
int shortage_refuse_quota(const struct attempt *attempt, const struct instance *instance,
                          const struct supply *supply);

/* Notes why the candidates together gave fewer slots than are needed. */
void shortage_explain(const struct attempt *attempt, int64_t needed);

#endif
