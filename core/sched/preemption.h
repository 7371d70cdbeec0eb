/*
 * Preemption: what subordination, suspend thresholds and calendars do to queues and running tasks.
 * The owner says what has changed, and then has it settled. That looks only at the hosts concerned,
 * and at none in a cluster without such rules. It has no clock, and does nothing to a task itself.
 */
#ifndef DROVER_SCHED_PREEMPTION_H
#define DROVER_SCHED_PREEMPTION_H

#include "sched/backlog.h"
#include "sched/tenancy.h"

struct preemption;

/*
 * Asks the owner to make `causes` the tenant's TASK_PREEMPTIONS, or else to set TASK_REQUEUING. It
 * calls nothing in this file.
 */
typedef void preemption_impose(void *context, struct tenant *tenant, int64_t causes);

/* The backlog outlives it. Every host is unsettled at first. */
struct preemption *preemption_create(struct backlog *backlog) NEVER_NULL;
/* Every tenant has left. Accepts NULL. */
void preemption_destroy(struct preemption *preemption);

/* A run has started, or has ended. */
void preemption_enter(struct preemption *preemption, struct tenant *tenant);
void preemption_leave(struct preemption *preemption, struct tenant *tenant);

/* A run's flags, the flags of a host's queue, or a host's load values have changed. */
void preemption_note_tenant(struct preemption *preemption, const struct tenant *tenant);
void preemption_note_host(struct preemption *preemption, const struct host *host);
void preemption_note_load(struct preemption *preemption, const struct host *host);

/* Brings the calendars to a moment. Returns when to do so again, or INT64_MAX. */
int64_t preemption_follow_calendars(struct preemption *preemption, int64_t now);

/* Whether there is anything to settle. */
bool preemption_is_unsettled(const struct preemption *preemption);

/*
 * Works out what follows from all of the above. It sets the instances' `closures`, wakes the
 * backlog if one opens, and imposes suspensions before resumptions. Call it before each pass and
 * after each start.
 */
void preemption_settle(struct preemption *preemption, int64_t now, preemption_impose *impose,
                       void *context);

#endif
