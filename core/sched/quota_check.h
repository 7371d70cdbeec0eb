/* The matcher's refusals that come from resource quotas. */
#ifndef DROVER_SCHED_QUOTA_CHECK_H
#define DROVER_SCHED_QUOTA_CHECK_H

#include "sched/match.h"

/* The rules that bind a match in this parallel environment, which may be NULL. */
struct quota_reach quota_check_reach(const struct match *match, const struct pe *pe);

/* As match_run, for the limits on what one job may ask for. */
int quota_check_requests(const struct match *match, struct quota_reach *reach,
                         const struct instance *instance);

/* As match_refuse, for a counter that has too little left, perhaps only because of bookings. */
int quota_check_refuse(const struct match *match, const struct instance *instance,
                       const struct supply *supply, bool is_booked);

#endif
