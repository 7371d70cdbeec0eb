/*
 * Supplies: whatever jobs use up. A queue's slots, a host's memory and a global licence count are
 * all alike, and a job's claims say how much it draws from each that it comes across.
 */
#ifndef DROVER_MODEL_SUPPLY_H
#define DROVER_MODEL_SUPPLY_H

#include "model/resource.h"
#include "model/setting.h"

/* An exclusive resource has this much. Every job draws 1, and one that asks for it draws all. */
#define EXCLUSIVE_SUPPLY 1e9

/* In place of a resource: a supply from which each running task draws 1. */
#define SUPPLY_OF_JOBS SIZE_MAX

enum level {
    LEVEL_GLOBAL,
    LEVEL_HOST,
    LEVEL_QUEUE,
    LEVEL_PE,
    LEVEL_QUOTA /* see quota.h */
};

/* A change in a supply's use that is yet to come; see sched/timeline.h. */
struct shift {
    int64_t time;
    double amount;
    bool is_release; /* by a running job, and not of a booking */
};

struct supply {
    size_t resource;
    enum level level;
    double capacity;
    double used;    /* more than the capacity, if that has been lowered */
    double pending; /* drawn by the allocation that the matcher is putting together */
    ARRAY_OF(struct shift) shifts;
    int64_t bookings; /* how many of those are no releases */
    bool is_watched;  /* it is the cluster's, and a formula or a threshold has read what is left */
};

struct supplies {
    ARRAY_MEMBERS(struct supply);
};

struct claim {
    const struct resource *resource;
    size_t index; /* of the resource */
    double amount;
};

struct claims {
    ARRAY_MEMBERS(struct claim);
};

/* Some of a job's slots, in one queue instance. */
struct portion {
    int64_t slots;
    bool first_of_job;
    bool first_on_host;
    bool first_in_queue;
};

/* The supply of the resource with that index, or NULL. */
struct supply *supplies_find(const struct supplies *supplies, size_t resource);

void supplies_clear(struct supplies *supplies);

/* What a job with these hard requests consumes, defaults included. The caller clears the array. */
struct claims claims_create(const struct resources *resources, const struct settings *requests);
/* Adds to a job's requests the amounts that follow from the configuration: defaults, and memory. */
void claims_write_down(const struct claims *claims, struct settings *requests);
/* As claims_create, for requests that have been completed so. Today's defaults play no part. */
struct claims claims_create_granted(const struct resources *resources,
                                    const struct settings *granted);

/* What each slot draws from a supply, and what a portion draws whatever its slots. */
double claims_per_slot(const struct claims *claims, const struct supply *supply);
double claims_once(const struct claims *claims, const struct supply *supply,
                   const struct portion *portion);
/* Both together. */
double claims_draw(const struct claims *claims, const struct supply *supply,
                   const struct portion *portion);

/* Adds to an amount in use, or takes from it, leaving no dust of fractions behind. */
void amount_add(double *total, double change);
/* Whether `wanted` can be taken from `left`, but for such dust. */
bool amount_fits(double wanted, double left);
/* How many slots, up to `most`, fit in `left` if they draw `once` together and `each` apiece. */
int64_t amount_slots(double left, double once, double each, int64_t most);

#endif
