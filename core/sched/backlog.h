/*
 * The backlog: waiting jobs, arranged so that a pass costs what it starts and not what waits.
 *
 * Jobs that ask for the same thing share a *shape*. Within a shape, each owner and priority has a
 * *bucket* that keeps its ready jobs in the policy's order. When a job does not fit, its shape is
 * parked under the reasons, and costs nothing until one of them is woken.
 */
#ifndef DROVER_SCHED_BACKLOG_H
#define DROVER_SCHED_BACKLOG_H

#include <sys/queue.h>

#include "base/heap.h"
#include "model/job.h"
#include "sched/match.h"

/* The scheduler's part of a job. Its owner embeds and zeroes it. */
struct drover_job {
    struct heap_node node; /* in its bucket while it is ready */
    struct bucket *bucket;
    int64_t id;
    int64_t submit_time;
    int64_t run_time;
};

struct bucket {
    struct shape *shape;
    char *owner;
    int priority;
    char *key;
    size_t users;
    struct heap ready;
    LIST_ENTRY(bucket) in_shape; /* while any job is ready */
    struct heap_node candidate;  /* in the current pass */
};

struct shape {
    struct need need;
    struct bytes key;
    struct map buckets;
    LIST_HEAD(, bucket) ready_buckets;
    int wait; /* the enum wait_reason that it is parked under; 0 if it is active */
    LIST_ENTRY(shape) in_state; /* while any bucket is ready */
};

/* A loaded policy, or none if `ops` is NULL. */
struct policy {
    const struct drover_policy_ops *ops;
    void *self;
};

/* The policy for each interface. Only `plan` is required. */
struct policies {
    struct policy order;
    struct policy plan;
    struct policy place;
};

struct backlog {
    struct cluster *cluster;
    struct policies policies;
    struct map shapes;
    LIST_HEAD(, shape) by_wait[WAIT_FOR_ANYTHING + 1];
    bool wants_pass;   /* something has changed since the last complete pass */
    bool has_newcomer; /* a job has become ready since the last pass began */
};

/* The cluster and the policies' plugins outlive the backlog. */
struct backlog *backlog_create(struct cluster *cluster, const struct policies *policies) NEVER_NULL;
/* Every job has been removed. Accepts NULL. */
void backlog_destroy(struct backlog *backlog);

/* Adds a job, which is not ready yet. */
void backlog_add(struct backlog *backlog, struct drover_job *job, const struct job_record *record);
void backlog_remove(struct backlog *backlog, struct drover_job *job);
/* Says whether the job has a task that may start. */
void backlog_set_ready(struct backlog *backlog, struct drover_job *job, bool ready);

/* Sets a shape aside until one of these enum wait_reason is woken. */
void backlog_park(struct backlog *backlog, struct shape *shape, int wait);
void backlog_wake(struct backlog *backlog, int wait);

#endif
