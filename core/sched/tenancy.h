/* Which tasks are on which host, for the parts of preemption.h to share. */
#ifndef DROVER_SCHED_TENANCY_H
#define DROVER_SCHED_TENANCY_H

#include "model/subordination.h"

/* A tenant's slots in one queue instance. */
struct lodging {
    struct instance *instance;
    struct ward *ward;
    int64_t slots;
    bool is_counted; /* among the instance's running slots */
};

/* A run, as preemption sees it. Its owner embeds it and fills in the first three members. */
struct tenant {
    int64_t id; /* a later start has a higher one */
    const struct allocation *allocation;
    const int64_t *flags; /* the owner's enum task_flag */

    ARRAY_OF(struct lodging) lodgings; /* empty if no rule concerns it */
    int64_t causes;                    /* the TASK_PREEMPTIONS that it is to have */
};

struct tenants {
    ARRAY_MEMBERS(struct tenant *);
};

/* One host. */
struct ward {
    ARRAY_OF(struct instance *) instances; /* those for which a closure is possible */
    struct tenants tenants;
    bool has_thresholds;
    bool is_listed;     /* among the unsettled ones */
    bool is_crowded;    /* a parallel job has resumed, and others have yet to give way */
    bool awaits_refill; /* one has given way, and others have yet to resume */
};

struct wards {
    ARRAY_MEMBERS(struct ward *);
};

/* Adds a host to the unsettled ones, unless it is among them. */
void wards_add(struct wards *wards, struct ward *ward);

/* Whether it would be running if no slot limit held it back. One that is being killed is not. */
bool tenant_wants_to_run(const struct tenant *tenant);
bool tenant_runs(const struct tenant *tenant);
bool tenant_lodges_in(const struct tenant *tenant, const struct instance *instance);

/* Counts its slots as running or not, on one host or with NULL on all. */
void tenant_count(struct tenant *tenant, const struct ward *ward, bool runs);

#endif
