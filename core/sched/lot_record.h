/* Writing a lot down as an assignment, in the terms that its host needs. */
#ifndef DROVER_SCHED_LOT_RECORD_H
#define DROVER_SCHED_LOT_RECORD_H

#include "sched/lot.h"

/* Fills a zeroed assignment from a lot that is short of nothing. */
void lot_record(const struct lot *lot, struct assignment *assignment);
/* Adds the ids that a pick has chosen. */
void pick_record(const struct pick *pick, const struct resources *resources,
                 struct assignment *assignment);

#endif
