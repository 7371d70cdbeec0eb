/* Running tasks, as the scheduler sees them: on the supplies, on the timeline and in the ledger. */
#ifndef DROVER_SCHED_OCCUPANCY_H
#define DROVER_SCHED_OCCUPANCY_H

#include "sched/backlog.h"

/* The scheduler's part of a run. Its owner embeds it, and keeps the job and allocation alive. */
struct occupant {
    struct drover_job *job;
    const struct allocation *allocation;
    struct ledger_entry entry;
};

/* Makes an occupant of a run that has started, and enters it. */
void occupancy_begin(struct backlog *backlog, struct occupant *occupant, struct drover_job *job,
                     const struct allocation *allocation, int64_t start_time);

/* Gives back all that a run holds, with no trace in the ledger; and enters it again, anywhere. */
void occupancy_lift(struct backlog *backlog, struct occupant *occupant);
void occupancy_enter(struct backlog *backlog, struct occupant *occupant);

/* Charges a run that has ended to its account, and tells the policies. The caller then lifts it. */
void occupancy_settle(struct backlog *backlog, struct occupant *occupant, const struct usage *usage,
                      int64_t end_time, bool was_cut_short);

#endif
