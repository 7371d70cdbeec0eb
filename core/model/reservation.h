/* Reservations and maintenance windows, as they apply to a cluster. */
#ifndef DROVER_MODEL_RESERVATION_H
#define DROVER_MODEL_RESERVATION_H

#include "model/cluster.h"
#include "model/reservation_record.h"

/* A reservation's part of one of the cluster's supplies. */
struct holding {
    const struct supply *source;
    struct supply supply; /* what its own jobs draw from */
};

/* A record as it applies to one cluster, which owns it. */
struct reservation {
    struct reservation_record record;
    struct map holdings; /* by source */
};

/* Adds a copy of a record whose id is the highest yet. */
struct reservation *cluster_add_reservation(struct cluster *cluster,
                                            const struct reservation_record *record) NEVER_NULL;
/* Frees it. */
void cluster_remove_reservation(struct cluster *cluster, struct reservation *reservation);
/* Frees them all. */
void cluster_clear_reservations(struct cluster *cluster);
/* The reservation or window with that id, or NULL. */
struct reservation *cluster_find_reservation(const struct cluster *cluster, int64_t id);

/* The reservation's part of a supply, or NULL if it has none. */
struct supply *reservation_holding(const struct reservation *reservation,
                                   const struct supply *source);
/* Whether a user may submit jobs to it. */
bool reservation_admits(const struct reservation_record *record, const struct cluster *cluster,
                        const struct owner *user);

/* The slots that open reservations have in an instance. */
int64_t instance_reserved_slots(const struct instance *instance);

#endif
