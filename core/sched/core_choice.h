/* Choosing the cores that a binding asks for, among those that are vacant. */
#ifndef DROVER_SCHED_CORE_CHOICE_H
#define DROVER_SCHED_CORE_CHOICE_H

#include "sched/vacancy.h"

struct core_wish {
    const struct core_binding *binding; /* with a strategy */
    int64_t count;
    double bytes_per_core; /* that each core's own node must have left */
    const bool *allowed;   /* a flag for each core, or NULL for all */
};

/* Fills the empty `cores` with indexes into the layout, in order; or returns false. */
bool core_choice_make(const struct vacancy *vacancy, const struct core_wish *wish,
                      struct integers *cores);

#endif
