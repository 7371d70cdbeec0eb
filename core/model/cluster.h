/* A configuration compiled for scheduling: hosts, queues and what is in use on them. */
#ifndef DROVER_MODEL_CLUSTER_H
#define DROVER_MODEL_CLUSTER_H

#include "model/access.h"
#include "model/calendar.h"
#include "model/changes.h"
#include "model/formula.h"
#include "model/inventory.h"
#include "model/quota.h"
#include "model/run.h"
#include "model/shares.h"
#include "model/subordinate_list.h"
#include "model/supply.h"

/* Those in QUEUE_STORED_FLAGS are fixed. */
enum queue_flag {
    QUEUE_DISABLED = 1 << 0,
    QUEUE_SUSPENDED = 1 << 1,
    QUEUE_UNKNOWN = 1 << 2, /* the host's execd is not connected */
    QUEUE_ALARM = 1 << 3,   /* a load threshold is passed, or the host just failed to start a job */
    QUEUE_ERROR = 1 << 4,   /* a prolog or epilog failed */
    /* These follow from the queue's rules; see closure.h. */
    QUEUE_SUBORDINATED = 1 << 5,
    QUEUE_SUSPEND_ALARM = 1 << 6,
    QUEUE_CALENDAR_OFF = 1 << 7,
    QUEUE_CALENDAR_SUSPENDED = 1 << 8,
};

enum {
    QUEUE_STORED_FLAGS = QUEUE_DISABLED | QUEUE_SUSPENDED | QUEUE_ERROR,
    QUEUE_CLOSURES =
        QUEUE_SUBORDINATED | QUEUE_SUSPEND_ALARM | QUEUE_CALENDAR_OFF | QUEUE_CALENDAR_SUSPENDED
};

/* A load value, read as its resource's type and scaled. */
struct reading {
    const struct host *reporter; /* NULL if there is no value */
    struct value value;
    bool fixed;
};

/* Slots that were taken so lately that the load does not show them yet. */
struct fresh_start {
    int64_t time;
    int64_t slots;
};

/* An execution host, or the cluster as a whole. */
struct host {
    const char *name;
    struct cluster *cluster;
    const struct config_object *config;
    const struct config_object *local; /* its local configuration, or NULL */
    struct access access;
    struct resource_values values; /* what it offers that is not consumed */
    struct supplies supplies;
    struct inventory inventory;
    struct resource_values scaling;
    ARRAY_OF(struct instance *) instances;
    bool has_own_pool; /* otherwise it is the last mem_total, and infinite before the first */

    bool up;
    bool is_started;    /* it is known to be on, or on its way, and counts against max_hosts */
    bool is_off;        /* its template has switched it off, so it may not connect */
    int64_t off_until;  /* and on again only after this, on the monotonic clock */
    char *fault;        /* why it takes no jobs for the moment, or NULL */
    char *drain_reason; /* NULL while it is in service */
    bool is_condemned;  /* it was drained as a bad host, and not by a person */
    struct load_values report;
    struct integers shortcuts; /* for each of those; see load.c */
    struct reading *load;      /* by resource index */
    ARRAY_OF(struct fresh_start) fresh;
    double fresh_slots; /* their sum, faded to the time of the last report */
    int64_t report_time;
    ARRAY_OF(const struct reservation_record *) windows; /* of maintenance */
};

struct pe {
    const char *name;
    const struct config_object *config;
    struct supply slots;
    struct access access;
    struct spread spread;
    bool allows_steps;
};

/* A queue's settings on those of its hosts that have the same overrides. */
struct queue_rules {
    struct config_object settings; /* with the overrides in place of what they override */
    int64_t seq_no;
    bool rerun;
    bool takes_batch;
    bool takes_immediate;
    double limits[LIMIT_COUNT];
    struct resource_values values; /* its attributes that are resources, and complex_values */
    struct resource_values thresholds;
    struct resource_values suspend_thresholds;
    int64_t nsuspend;
    double suspend_seconds;
    struct subordinate_list subordinates;
    const struct calendar *calendar; /* or NULL */
    struct formula *select;          /* or NULL */
    struct access access;
    ARRAY_OF(struct pe *) pes;
    struct texts checkpoints; /* those of its ckpt_list that exist */
};

struct queue {
    const char *name;
    const struct config_object *config;
    int64_t seq_no;
};

/* A queue on one host. */
struct instance {
    char *name; /* QUEUE@HOST */
    struct queue *queue;
    struct host *host;
    const struct queue_rules *rules;
    struct supplies supplies; /* the first is its slots */
    int64_t flags;            /* QUEUE_STORED_FLAGS */
    char *disabled_reason;    /* or NULL */
    char *error_reason;

    struct subordination *subordination; /* or NULL */
    int64_t closures;           /* QUEUE_CLOSURES, as sched/preemption.h last settled them */
    int64_t last_overload_step; /* when its suspend thresholds last stopped or resumed a task */
};

/* Each is 0 for no limit. */
struct job_limits {
    int64_t jobs;
    int64_t user_jobs;
    int64_t tasks;         /* of one array */
    int64_t running_tasks; /* of one array */
};

/* The arrays do not change after creation, so pointers into them are stable. */
struct cluster {
    struct config config;
    const struct config_object *global;
    const struct config_object *scheduler;
    struct resources resources;
    ARRAY_OF(size_t) forced; /* the indexes of those that are FORCED */
    struct membership membership;
    struct texts managers;
    struct texts operators;
    struct texts submit_hosts; /* these two are for host_list_has */
    struct texts admin_hosts;
    struct resource_values adjustments;
    double adjustment_seconds;
    struct scopes scopes;
    struct job_limits job_limits;

    struct host whole; /* the host named "global" */
    ARRAY_OF(struct host) hosts;
    ARRAY_OF(struct host *) remote_nodes; /* those of them that run no daemon */
    ARRAY_OF(struct pe) pes;
    ARRAY_OF(struct queue) queues; /* by seq_no */
    ARRAY_OF(struct queue_rules *) rules;
    ARRAY_OF(struct instance) instances;
    struct quotas quotas;
    ARRAY_OF(struct calendar *) calendars; /* those that a queue has */
    ARRAY_OF(double) run_time_limits;      /* every s_rt and h_rt that is set anywhere, once each */
    struct map hosts_by_name;
    struct map instances_by_name;
    struct changes changes;
    int64_t free_slots;                          /* in all instances, whatever their state */
    ARRAY_OF(struct reservation *) reservations; /* and windows, by id; they come and go */
};

/* cluster_build.c */

/* Copies a checked configuration. Every host starts down, and nothing is in use. */
struct cluster *cluster_create(const struct config *config) NEVER_NULL;
/* Accepts NULL. */
void cluster_destroy(struct cluster *cluster);

/* Carries the states and load values of hosts and instances over to a new configuration. */
void cluster_inherit(struct cluster *cluster, const struct cluster *old);

/* cluster.c */

/* Each gives NULL if there is none. */
struct host *cluster_find_host(const struct cluster *cluster, const char *name);
/* This one takes a name in any letter case, and is slower. */
struct host *cluster_search_host(const struct cluster *cluster, const char *name);
struct instance *cluster_find_instance(const struct cluster *cluster, const char *queue,
                                       const char *host);
struct pe *cluster_find_pe(const struct cluster *cluster, const char *name);

/* Sorts the names of hosts, so that one can be looked for in any letter case. */
void host_list_sort(struct texts *names);
bool host_list_has(const struct texts *sorted, const char *name);

/* Whether it is reached through a remote_executor, and has no execd of its own. */
bool host_is_remote_node(const struct host *host);
/* A setting of the host's local configuration, or else of the cluster's. */
const char *host_setting(const struct host *host, const char *name);
/* An attribute of the queue, as it is on that host. */
const char *instance_setting(const struct instance *instance, const char *name);

int64_t instance_slots(const struct instance *instance);
int64_t instance_used(const struct instance *instance);

/* Visits what an allocation draws from each supply. What is no longer configured is skipped. */
typedef void draw_visit(void *context, struct supply *supply, double amount);
void cluster_each_draw(struct cluster *cluster, const struct allocation *allocation,
                       draw_visit *visit, void *context);

/* Takes what an allocation that began at `start_time` uses, or gives it back. */
void cluster_charge(struct cluster *cluster, const struct allocation *allocation,
                    int64_t start_time);
void cluster_release(struct cluster *cluster, const struct allocation *allocation,
                     int64_t start_time);

/* Checks that a request's queues and environments exist, unless `spared` names them too. */
int cluster_check_places(const struct cluster *cluster, const struct request *request,
                         const struct request *spared, struct drover_error *err);
/* Normalises a request, and checks that all that it names exists. */
int cluster_check_request(const struct cluster *cluster, struct request *request,
                          struct drover_error *err);

/* Grid Engine's letters for queue flags, such as "du". */
struct label queue_state_letters(int64_t flags);

#endif
