/* A configuration compiled for scheduling: hosts, queues and what is in use on them. */
#ifndef DROVER_MODEL_CLUSTER_H
#define DROVER_MODEL_CLUSTER_H

#include "base/map.h"
#include "model/config.h"
#include "model/request.h"
#include "model/run.h"

/* The first two values are stored, and so are fixed. */
enum queue_flag {
    QUEUE_DISABLED = 1 << 0,
    QUEUE_SUSPENDED = 1 << 1,
    QUEUE_UNKNOWN = 1 << 2, /* the host's execd is not connected */
    QUEUE_ALARM = 1 << 3,   /* the host has just failed to start a job */
};

enum offer_source {
    OFFER_NONE,
    OFFER_LOAD,
    OFFER_FIXED_LOAD,
    OFFER_QUEUE,
    OFFER_CONSUMABLE
};

/* What a host or queue has of one resource. */
struct offer {
    enum offer_source source;
    struct value value;
};

struct drover_host {
    const char *name;
    const struct resources *resources;
    bool up;
    char *fault;          /* why it takes no jobs for the moment, or NULL */
    struct offer *offers; /* by resource index */
};

struct pe {
    const char *name;
    int64_t slots;
    int64_t used;
    bool spans_hosts;
    bool allows_steps;
};

struct queue {
    const char *name;
    const struct config_object *config;
    int64_t seq_no;
    bool rerun;
    struct offer *offers; /* by resource index */
    ARRAY_OF(struct pe *) pes;
};

/* A queue on one host. */
struct instance {
    char *name; /* QUEUE@HOST */
    struct queue *queue;
    struct drover_host *host;
    int64_t slots;
    int64_t used;
    int64_t flags; /* QUEUE_DISABLED and QUEUE_SUSPENDED */
};

/* The arrays do not change after creation, so pointers into them are stable. */
struct cluster {
    struct config config;
    const struct config_object *global;
    const struct resources *resources;
    ARRAY_OF(struct drover_host) hosts;
    ARRAY_OF(struct pe) pes;
    ARRAY_OF(struct queue) queues; /* by seq_no */
    ARRAY_OF(struct instance) instances;
    struct map hosts_by_name;
    struct map instances_by_name;
    int64_t free_slots; /* in all instances, whatever their state */
};

/* Copies a checked configuration. Every host starts down, and nothing is in use. */
struct cluster *cluster_create(const struct config *config) NEVER_NULL;
/* Accepts NULL. */
void cluster_destroy(struct cluster *cluster);
/* Carries the states and load values of hosts and instances over to a new configuration. */
void cluster_inherit(struct cluster *cluster, const struct cluster *old);

/* Each gives NULL if there is none. */
struct drover_host *cluster_find_host(const struct cluster *cluster, const char *name);
struct instance *cluster_find_instance(const struct cluster *cluster, const char *queue,
                                       const char *host);
struct queue *cluster_find_queue(const struct cluster *cluster, const char *name);
struct pe *cluster_find_pe(const struct cluster *cluster, const char *name);

/* Takes an allocation's slots, or gives them back. What is no longer configured is skipped. */
void cluster_charge(struct cluster *cluster, const struct allocation *allocation);
void cluster_release(struct cluster *cluster, const struct allocation *allocation);
/* Normalises a request, and checks that the queues and environment that it names exist. */
int cluster_check_request(const struct cluster *cluster, struct request *request,
                          struct drover_error *err);

/* Replaces a host's load values. Returns whether any that are fixed have changed. */
bool host_set_load(struct drover_host *host, const struct load_values *values);
/* A load value by name; NaN or NULL if the host has none. */
double host_load_number(const struct drover_host *host, const char *name);
const char *host_load_text(const struct drover_host *host, const char *name);

/* All of its enum queue_flag. */
int64_t instance_flags(const struct instance *instance);
/* What an instance has of a resource. The text is borrowed. */
struct offer instance_offer(const struct instance *instance, size_t resource);
/* Grid Engine's letters for queue flags, such as "du". */
struct label queue_state_letters(int64_t flags);
/* Grid Engine's letters for where a value comes from, such as "hl". */
const char *offer_source_letters(enum offer_source source);

#endif
