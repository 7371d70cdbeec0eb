/* How much of a job a queue instance has room for, beside what the attempt has already taken. */
#ifndef DROVER_SCHED_ROOM_H
#define DROVER_SCHED_ROOM_H

#include "model/subordination.h"
#include "sched/attempt.h"

/* What is left of a supply during the job's stretch, whatever the job's reservation. */
double room_left_in(const struct attempt *attempt, const struct instance *instance,
                    const struct supply *supply, bool ignores_bookings);

/* The same, within the job's reservation if that has a part of the supply. */
double room_left(const struct attempt *attempt, const struct instance *instance,
                 const struct supply *supply, bool ignores_bookings);

/* How many of a portion's slots one supply has room for. */
int64_t room_in_supply(const struct attempt *attempt, const struct instance *instance,
                       const struct supply *supply, const struct portion *portion);

/* How many of a portion's slots an instance has room for. If not all, `*tightest` is to blame. */
int64_t room_for(const struct attempt *attempt, const struct instance *instance,
                 struct portion portion, const struct supply **tightest);

/* Cuts `*slots` down to what slot-wise subordination allows. Returns why it had to, or 0. */
int room_limit_by_subordination(const struct attempt *attempt, const struct instance *instance,
                                int64_t *slots, const struct slot_limit **tightest);

/* As sensed_limit, with what the attempt has taken so far. */
int room_limit_by_sensors(const struct attempt *attempt, const struct instance *instance,
                          struct portion *portion);

/* Returns 0 if an instance has room for all of a portion, and otherwise why not. */
int room_check(const struct attempt *attempt, const struct instance *instance,
               const struct portion *portion);

/* As room_check, but only against what running jobs leave of the instance and its host. */
int room_check_own(const struct attempt *attempt, const struct instance *instance,
                   const struct portion *portion);
/* The same for the instance's slots alone, which is quick. */
int room_check_slots(const struct attempt *attempt, const struct instance *instance,
                     const struct portion *portion);
/* The same for what all instances share. The cluster has at least one. */
int room_check_shared(const struct attempt *attempt, const struct portion *portion);

#endif
