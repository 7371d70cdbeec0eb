/* Calendars in a simulation: they decide where jobs start. Nothing that runs is suspended. */
#ifndef DROVER_SIMULATOR_CALENDARS_H
#define DROVER_SIMULATOR_CALENDARS_H

#include "sched/backlog.h"

/* Opens and closes the queues for a moment. Returns when to do so again, or INT64_MAX. */
int64_t calendars_follow(struct backlog *backlog, int64_t now);

/* Adds a sentence for the report if the cluster has rules that would suspend or requeue jobs. */
void calendars_note_assumption(const struct cluster *cluster, struct texts *assumptions);

#endif
