/*
 * What a job would find of a resource in some place. The cluster, the host and the queue may each
 * have a value, a supply and a load value; the strictest counts, or for text the most specific.
 */
#ifndef DROVER_MODEL_OFFER_H
#define DROVER_MODEL_OFFER_H

#include "model/cluster.h"

enum offer_source {
    OFFER_NONE,
    OFFER_LOAD,
    OFFER_FIXED_LOAD,
    OFFER_FIXED,
    OFFER_CONSUMABLE
};

struct offer {
    enum offer_source source;
    enum level level;
    struct value value; /* its text is borrowed */
    bool varies;        /* a load value that varies went into it, or would have */
};

/* Ways of looking, which combine. With none, an offer is as listings show it. */
enum view {
    VIEW_ADJUSTED = 1 << 0,    /* the load counts jobs that have just started */
    VIEW_IDLE = 1 << 1,        /* nothing is in use, and load values that vary are left out */
    VIEW_NO_SUPPLIES = 1 << 2, /* supplies are left out */
};

/* The host may be the cluster's `whole`. */
struct offer host_offer(const struct host *host, size_t resource, int view);
struct offer instance_offer(const struct instance *instance, size_t resource, int view);

/* Whether the instance, its host or the cluster has a supply of a resource. */
bool instance_has_supply(const struct instance *instance, size_t resource);

/* Grid Engine's letters for where an offer comes from, such as "hl". */
struct label offer_source_letters(const struct offer *offer);
/* "hl:mem_free=1.500G". The caller frees it. */
char *offer_describe(const struct resource *resource, const struct offer *offer) NEVER_NULL;

/* A formula's view of an instance. */
struct vantage {
    struct formula_source source;
    const struct instance *instance;
    const struct host *local; /* where the job came from, or NULL */
    int view;
    bool varied; /* set once the formula has read something that may change by itself */
};

/* Fills in the rest of a vantage, and gives its source. */
const struct formula_source *vantage_source(struct vantage *vantage) NEVER_NULL;

/* Whether an offer, which has a value, is at or past a threshold. */
bool offer_reaches(const struct resources *resources, const struct offer *offer,
                   const struct resource_value *threshold);
/* The first load threshold that an instance has passed, or has no value for; or NULL. */
const struct resource_value *instance_passed_threshold(const struct instance *instance);
/* Why it is in alarm, or NULL. The caller frees it. */
char *instance_alarm(const struct instance *instance);

/* All of its enum queue_flag. */
int64_t instance_flags(const struct instance *instance);

#endif
