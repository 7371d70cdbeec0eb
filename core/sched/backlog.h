/*
 * The backlog: waiting jobs, arranged so that a pass costs what it starts and not what waits.
 *
 * Jobs that ask for the same thing share a *shape*. Within a shape, each claimant has a *bucket*
 * that keeps its ready jobs in the policy's order. When a job does not fit, its shape is parked
 * under the reasons, and costs nothing until one of them is woken.
 */
#ifndef DROVER_SCHED_BACKLOG_H
#define DROVER_SCHED_BACKLOG_H

#include <sys/queue.h>

#include "base/heap.h"
#include "model/job.h"
#include "sched/claimant.h"
#include "sched/lineup.h"
#include "sched/match.h"
#include "sched/standings.h"
#include "sched/sweep.h"

/* The scheduler's part of a job. Its owner embeds and zeroes it, and lends it the name. */
struct drover_job {
    struct lineup_node node; /* in its bucket while it is ready; it has the expected duration */
    struct bucket *bucket;
    const char *name;
    int64_t id;
    int64_t submit_time;
    int64_t run_time; /* as requested, in seconds; or 0 */
};

/* There can be nearly as many as jobs, so it holds little. */
struct bucket {
    struct shape *shape; /* these two together are its key */
    struct claimant *claimant;
    struct lineup ready;
    struct quota_stop *stop; /* if a quota has parked it; see quota_wait.h */
    uint32_t users;
    uint32_t seat; /* in its shape, while any job is ready */
};

/* A bucket with ready jobs. It repeats what sieve.h needs, so that a search stays in one array. */
struct seat {
    struct bucket *bucket;
    int64_t job;      /* the id of its first */
    int64_t shortest; /* of their durations */
    uint32_t submit_second;
    uint32_t claimant : 30; /* its index */
    bool is_parked : 1;
    bool is_offered : 1; /* in the current pass */
};

/* What the latest pass to look at a shape has found. */
struct trial {
    bool has_reservation;
    bool has_loose_bucket; /* one that only a booking keeps out of its quota, which parks nothing */
    bool is_closed;        /* none of its jobs fits now */
    int64_t too_long;      /* jobs of this duration run into a booking */
    int wait;              /* what those wait for */
};

struct shape {
    struct need need;
    struct bytes key;
    size_t buckets;
    ARRAY_OF(struct seat) seats;
    int wait; /* the enum wait_reason that it is parked under; 0 if it is active */
    LIST_ENTRY(shape) in_state; /* while any bucket is ready */
    struct sweep_entry in_sweep;
    bool has_newcomer; /* a bucket has had a new first job since it was last tried */
    struct trial trial;
    bool knows_scope;
    size_t scope; /* as job_scope gives it */
};

struct likeness {
    struct shape *shape;
    int64_t run_time;
    int64_t duration;
};

/* A loaded policy, or none if `ops` is NULL. */
struct policy {
    const struct drover_policy_ops *ops;
    void *self;
};

struct policies {
    ARRAY_OF(struct policy) all;
    struct policy plan; /* the last that has one */
};

struct range {
    double low;
    double high;
};

/* What the ratings of the ready jobs span. */
struct survey {
    struct range tickets;
    struct range urgencies;
    bool drifts;
    int64_t time; /* when it last began afresh */
};

struct clearance {
    bool is_given;
    size_t imminent; /* otherwise, for so many such tasks an answer is due in a moment */
};

/* Whether a job that has a place has its licences too. If so, it writes them into the allocation.
 */
typedef struct clearance backlog_gate(void *context, struct drover_job *job,
                                      struct allocation *allocation);

struct backlog {
    struct cluster *cluster;
    struct policies policies;
    struct drover_ledger *ledger;
    struct timeline timeline;
    struct standings standings;
    int64_t default_duration;
    int64_t slots; /* of all queue instances together */
    struct claimants claimants;
    struct map shapes;
    struct map buckets;
    LIST_HEAD(, shape) by_wait[WAIT_FOR_ANYTHING + 1];
    size_t active_shapes;
    struct sweep sweep;
    LIST_HEAD(, quota_stop) quota_stops;
    bool wants_pass;          /* something has changed since the last complete pass */
    bool awaits_start;        /* something may be parked with WAIT_FOR_START */
    bool has_newcomer;        /* a job has become ready since the latest pass began */
    struct integers reserved; /* the jobs that the last complete one kept room for */
    struct survey survey;
    backlog_gate *gate; /* without one, licences are never short */
    void *gate_context;
    bool is_amid_pass;   /* the last slice left more to do */
    int news;            /* enum wait_reason, yet to be woken */
    int64_t news_due;    /* and not before this, on the monotonic clock */
    int64_t review_time; /* when time alone may have changed the plan; or 0 */
};

/* All that it is given outlives the backlog. The ledger, with no run in it, gets the half-life. */
struct backlog *backlog_create(struct cluster *cluster, const struct policies *policies,
                               struct drover_ledger *ledger, int64_t now) NEVER_NULL;
/* Every job has been removed. Accepts NULL. */
void backlog_destroy(struct backlog *backlog);

/* The milliseconds that a job with this request_run_time is expected to last. */
int64_t backlog_duration(const struct backlog *backlog, double seconds);

/* Adds a job, which is not ready yet. */
void backlog_add(struct backlog *backlog, struct drover_job *job, const struct job_record *record);
/* The same without its record, for a job whose id and time of submission are set. */
void backlog_add_like(struct backlog *backlog, struct drover_job *job, struct claimant *claimant,
                      const struct likeness *likeness);
/* What a job has in common with any of the same request. It is good while that job stays. */
struct likeness backlog_likeness(const struct drover_job *job);
void backlog_remove(struct backlog *backlog, struct drover_job *job);
/* Says whether the job has a task that may start. */
void backlog_set_ready(struct backlog *backlog, struct drover_job *job, bool ready);
/* Whether no pass would try the job before something changes: it is parked, or not ready. */
bool backlog_has_set_aside(const struct drover_job *job);

/* The first ready job of a bucket that has one, and its seat. */
struct drover_job *bucket_head(const struct bucket *bucket);
struct seat *bucket_seat(const struct bucket *bucket);
/* The buckets whose first jobs are the oldest and the newest, in a shape that has ready jobs. */
struct bucket *shape_oldest_bucket(const struct shape *shape);
struct bucket *shape_newest_bucket(const struct shape *shape);

/* Whether the shapes parked under reasons up to `last_wait` have too many buckets to rate each. */
bool backlog_is_crowded(const struct backlog *backlog, int last_wait);

/* Sets a shape aside until one of these enum wait_reason is woken. */
void backlog_park(struct backlog *backlog, struct shape *shape, int wait);
void backlog_wake(struct backlog *backlog, int wait);
/* Wakes WAIT_FOR_SETUP, for a change that concerns only this host and its queues. */
void backlog_wake_for_host(struct backlog *backlog, const struct host *host);

/*
 * A large farm sends thousands of reports a second, and so what they would wake is gathered. This
 * notes that a host has reported, come or left. WAIT_FOR_SETUP concerns only that host.
 */
void backlog_note_news(struct backlog *backlog, const struct host *host, int wait);
/*
 * Wakes for the news if it is time, or `is_urgent`, or if a new pass is wanted anyway: a job that
 * slept through that could be overtaken. Returns the milliseconds until it is time, or INT64_MAX.
 */
int64_t backlog_follow_news(struct backlog *backlog, int64_t monotonic_now, bool is_urgent);

#endif
