/* The life of reservations and maintenance windows, once they have been granted. */
#ifndef DROVER_MASTER_RESERVATIONS_H
#define DROVER_MASTER_RESERVATIONS_H

#include "master/apply.h"
#include "master/master.h"
#include "model/reservation.h"

/* For apply.c: makes the change of an EVENT_RESERVATION or EVENT_MAINTENANCE type. */
void reservations_change(struct state *state, const struct change *change);
/* For rows.c: the store_visit of TABLE_RESERVATIONS. */
int reservations_restore(void *state, int64_t id, void *stored, struct drover_error *err);

/* Begins and ends what is due. Returns the milliseconds until there is more, or INT64_MAX. */
int64_t reservations_work(struct master *master, int64_t now);

/*
 * Ends one, and its jobs with it; `actor` is NULL if its time is up. Returns whether it is gone,
 * and freed; otherwise it goes once they have. With `abandons`, it does not wait for their hosts.
 */
bool reservations_close(struct master *master, struct reservation *reservation, const char *actor,
                        bool abandons);

/* Refuses a job that cannot run in the reservation that it names. `old` is as before qalter. */
int reservations_check_job(const struct state *state, const struct job_record *job,
                           const struct job_record *old, struct drover_error *err);
/* Refuses a new cluster that lacks something that a reservation has. */
int reservations_check_cluster(const struct state *state, const struct cluster *cluster,
                               struct drover_error *err);

#endif
