/* Subordinate lists, compiled into links between the queue instances of each host. */
#ifndef DROVER_MODEL_SUBORDINATION_H
#define DROVER_MODEL_SUBORDINATION_H

#include "model/cluster.h"

/* It suspends a whole queue instance while so many of its slots are in use. */
struct superior {
    const struct instance *instance;
    int64_t threshold;
};

/* The "slots=N(...)" of one instance. */
struct slot_limit {
    int64_t slots;
    const struct instance *head;
    ARRAY_OF(const struct instance *) members; /* the head, and all below it at any depth */
};

/* What an instance has if it is above or below another. */
struct subordination {
    ARRAY_OF(struct superior) superiors;
    ARRAY_OF(const struct slot_limit *) limits; /* those that it is a member of */
    struct slot_limit own_limit;                /* zeroed if it has none */
    int64_t depth;                              /* below the top of its slot-wise tree */
    int64_t seq_no;
    bool longest_first;
    int64_t running; /* the slots of tasks that are not suspended; sched/preemption.h keeps it */
};

/* Links the instances of a new cluster. */
void subordination_link(struct cluster *cluster);
/* Accepts NULL. */
void subordination_destroy(struct subordination *subordination);

/* Negative if the tasks of `a` keep running in preference to those of `b`; 0 for equals. */
int subordination_compare(const struct subordination *a, const struct subordination *b);

bool superior_is_busy(const struct superior *superior);
/* The first superior that suspends an instance, or NULL. */
const struct superior *instance_busy_superior(const struct instance *instance);

#endif
