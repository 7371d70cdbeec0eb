/* One account's use of one part of the cluster, past and present, as it decays. */
#ifndef DROVER_SCHED_METER_H
#define DROVER_SCHED_METER_H

#include "base/record.h"

struct amounts {
    double slot_seconds;
    double cpu_seconds;
    double memory_gb_seconds;
    double io_gb;
};

/* It starts zeroed. Every `decay` below is the rate for each second. */
struct meter {
    /* What outlasts a restart: the use of runs that have ended, as of a moment. */
    char *scope; /* a queue or a host group; NULL for the whole cluster */
    int64_t time;
    struct amounts past;

    /* Of its running tasks. */
    int64_t slots;
    double fresh_slots;      /* their slots, each decayed from its start to `time` */
    double slot_starts;      /* the sum of slots times start, in seconds */
    struct amounts reported; /* what they have used so far, undecayed */
};

/* A run, or as much of it as is in a meter's scope. */
struct stint {
    int64_t start_time;
    int64_t slots;
    struct amounts reported;
};

extern const struct schema amounts_schema, meter_schema;

void amounts_add(struct amounts *total, const struct amounts *more, double factor);

/* Decays it up to a moment. */
void meter_advance(struct meter *meter, double decay, int64_t time);
/* Its use at a moment, running tasks included. */
struct amounts meter_use(const struct meter *meter, double decay, int64_t now);
/* Enters a running task with a `sign` of 1, and takes it out with -1. */
void meter_move(struct meter *meter, double decay, const struct stint *stint, int sign);
/* Adds a task that has ended to the past. */
void meter_settle(struct meter *meter, double decay, const struct stint *stint, int64_t end_time);

#endif
