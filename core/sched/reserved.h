/* What reservations and maintenance windows mean for the timeline and for the matcher. */
#ifndef DROVER_SCHED_RESERVED_H
#define DROVER_SCHED_RESERVED_H

#include "model/reservation.h"
#include "sched/backlog.h"

/*
 * Finds room for a reservation beside running jobs, other reservations and windows, and puts it in
 * the record's allocation. If there is none, it returns false and appends the reasons. `job` has
 * the owner and the request.
 */
bool reserved_find_room(struct cluster *cluster, struct reservation_record *record,
                        const struct job_record *job, int64_t now, struct texts *reasons);

/* Adds a reservation or window to the backlog's cluster and timeline. */
struct reservation *reserved_add(struct backlog *backlog,
                                 const struct reservation_record *record) NEVER_NULL;
/* Takes it off both, and frees it. No run is in it. */
void reserved_remove(struct backlog *backlog, struct reservation *reservation);

/* The rest is for the matcher. The int results are as match_run's. */

/* Whether the reservation that a job names, which may be gone, is open at the match's time. */
int reserved_check_time(const struct match *match, const struct reservation *reservation);
/* Whether an instance is in the job's reservation, if it has one, and clear of maintenance. */
int reserved_check_place(const struct match *match, const struct reservation *reservation,
                         const struct instance *instance, const struct stretch *stretch);
/* What a reservation's jobs draw from in place of a supply; NULL if they share that with all. */
const struct supply *reserved_supply(const struct reservation *reservation,
                                     const struct supply *supply);
/* Notes the first reservation that has some of a supply during a stretch. Says if there is one. */
bool reserved_blame(const struct match *match, const struct instance *instance,
                    const struct supply *supply, const struct stretch *stretch);

#endif
