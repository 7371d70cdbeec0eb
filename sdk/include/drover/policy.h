/*
 * Scheduling policies. A policy proposes; the core checks and commits, so no policy can
 * oversubscribe a resource or break a quota. Every operation runs on the master's loop and must not
 * block. Handles are valid only during the call that they are passed to, unless a comment says
 * otherwise. Times are milliseconds since 1970, and come from the core: a policy never reads a
 * clock, and so works the same under `drover simulate`.
 */
#ifndef DROVER_POLICY_H
#define DROVER_POLICY_H

#include <stdbool.h>
#include <stddef.h>

#include <drover/plugin.h>

struct drover_job;     /* a job with tasks that are ready to start */
struct drover_place;   /* a queue on a host, where a job fits */
struct drover_pass;    /* one walk over the waiting jobs */
struct drover_config;  /* valid for as long as the policy that is created with it */
struct drover_formula; /* valid until it is destroyed */
struct drover_tree;    /* shares, with usage; valid until it is destroyed */
struct drover_ledger;  /* who has used how much */

enum drover_start_result {
    DROVER_STARTED = 0,
    DROVER_BUSY = 1,       /* it would fit if running jobs ended, and reservations passed */
    DROVER_UNSUITABLE = 2, /* it would not */
};

/* Places are taken in rising order of `first`, then of `second`, then of seq_no. NaN comes last. */
struct drover_rank {
    double first;
    double second;
};

/* One user in one project. It lasts as long as the policy, and its counts stay current. */
struct drover_account {
    uint32_t size;
    size_t index; /* from 0, with no gaps, and never changed */
    const char *user;
    const char *project;    /* or NULL */
    const char *department; /* or NULL */
    int64_t ready_jobs;
    int64_t running_tasks;
    int64_t running_slots;
    int64_t job_shares; /* qsub -js, summed over its ready jobs and running tasks */
};

/* What an account has used, running jobs included, decayed by the scheduler's halftime. */
struct drover_use {
    uint32_t size;
    double slot_seconds;
    double cpu_seconds;
    double memory_gb_seconds;
    double io_gb;
};

/* Grid Engine's measures of a job's importance. */
struct drover_rating {
    uint32_t size;
    double share_tickets;
    double functional_tickets;
    double override_tickets;
    double share; /* of the whole cluster, that the job is entitled to */
    double resource_urgency;
    double waiting_urgency;
    double deadline_urgency;
    /* The core fills these in after `rate`: from 0 to 1 among the waiting jobs, or 0.5 if all tie.
     */
    double ticket_rank;
    double urgency_rank;
    /* Set by the core: this is for a running task, which its account counts already. */
    bool is_running;
    /* Set by a policy: time alone may move the job past others, so the core must look again. */
    bool drifts;
};

/*
 * A node of a share tree, which lasts as long as the tree. A `default` leaf appears as one leaf for
 * each user that it has covered. The counts include all nodes below.
 */
struct drover_node {
    uint32_t size;
    const char *path;
    struct drover_node *parent; /* NULL for the root */
    struct drover_node *const *children;
    size_t child_count;
    double shares;
    double usage;          /* in the tree's scope: decayed, and weighted by usage_weight_list */
    int64_t running_slots; /* in the tree's scope */
    int64_t running_tasks; /* anywhere */
    int64_t ready_jobs;
    int64_t widest_task; /* in slots, among the latest task of each account that has jobs */
    /* The policy fills these in, each from 0 to 1. */
    double target;   /* its part of the scope, by the shares of the nodes that have jobs */
    double due;      /* the part that it should hold now */
    double standing; /* the leaf with the highest is next in turn */
};

struct drover_ending {
    uint32_t size;
    int64_t start_time;
    int64_t end_time;
    bool was_cut_short; /* deleted, requeued or lost, so its time says little of the job */
};

struct drover_policy_services {
    uint32_t size;
    const struct drover_services *core;

    int64_t (*job_id)(const struct drover_job *job);
    const char *(*job_name)(const struct drover_job *job);
    const struct drover_account *(*job_account)(const struct drover_job *job);
    /* From qsub -p: -1023 to 1024. */
    int (*job_priority)(const struct drover_job *job);
    int64_t (*job_submit_time)(const struct drover_job *job);
    /* The fewest slots that the job accepts. */
    int64_t (*job_slots)(const struct drover_job *job);
    /* The run time that it asked for, in seconds; 0 if it named none. */
    int64_t (*job_run_time)(const struct drover_job *job);
    /* From qsub -R y. */
    bool (*job_wants_reservation)(const struct drover_job *job);

    const char *(*place_queue)(const struct drover_place *place);
    const char *(*place_host)(const struct drover_place *place);

    /* An attribute as qconf shows it, or NULL. `name` is NULL for "global" and "scheduler". */
    const char *(*setting)(const struct drover_config *config, const char *kind, const char *name,
                           const char *attribute);
    /* The same as a number, with times in seconds; NaN if there is no such object. */
    double (*setting_number)(const struct drover_config *config, const char *kind, const char *name,
                             const char *attribute);

    /* A formula over resources and load values, as in qsub -select. NULL on failure. */
    struct drover_formula *(*formula_create)(const struct drover_config *config, const char *text,
                                             struct drover_error *err);
    /* Accepts NULL. */
    void (*formula_destroy)(struct drover_formula *formula);
    /* With the load adjusted for jobs that have just started. NaN if a value is missing there. */
    double (*formula_value)(const struct drover_formula *formula, const struct drover_place *place);

    /* The core keeps the ledger, whichever policies are in force, and across restarts. */
    size_t (*account_count)(const struct drover_ledger *ledger);
    const struct drover_account *(*account_at)(const struct drover_ledger *ledger, size_t index);
    /* Fills in `use`, whose size the caller has set. */
    void (*account_use)(const struct drover_account *account, int64_t now, struct drover_use *use);
    /* It changes whenever an account gets its first job, or loses its last. */
    uint64_t (*ledger_version)(const struct drover_ledger *ledger);

    /*
     * The best candidate that is left, or NULL when the pass is over. Jobs that cannot fit, by what
     * the last ones have shown, are left out until something changes that could help. A candidate
     * that is not tried is passed over with the jobs behind it in its bucket.
     */
    const struct drover_job *(*next)(struct drover_pass *pass);
    /* Tries to start one task of the candidate that `next` last gave. */
    enum drover_start_result (*start)(struct drover_pass *pass);
    /*
     * After DROVER_BUSY, keeps the earliest place and time at which one task of the candidate will
     * fit: nothing that starts later in this pass can delay it. Returns false, and keeps nothing,
     * if the pass has made too many reservations already, or if the job is too long to start before
     * an advance reservation, a maintenance window or its queue's closing.
     */
    bool (*reserve)(struct drover_pass *pass);

    /* Whether the configuration has a share tree. */
    bool (*tree_is_configured)(const struct drover_config *config);
    /*
     * That tree, or else one that gives every user one share, with the usage in a scope: "global",
     * a queue, or a host group of fairshare_scopes. Never NULL.
     */
    struct drover_tree *(*tree_create)(const struct drover_config *config, const char *scope);
    /* Accepts NULL. */
    void (*tree_destroy)(struct drover_tree *tree);
    /* Brings the counts up to date, and usage to within a second. False if no rank can have moved.
     */
    bool (*tree_update)(struct drover_tree *tree, const struct drover_ledger *ledger, int64_t now);
    size_t (*tree_size)(const struct drover_tree *tree);
    /* The root is number 0. */
    struct drover_node *(*tree_node)(const struct drover_tree *tree, size_t index);
    /* Where a job is charged; NULL if the tree has no place for it. */
    struct drover_node *(*tree_leaf)(const struct drover_tree *tree, const struct drover_job *job);
    /* One of fairshare_scopes, or NULL past the last. */
    const char *(*scope_name)(const struct drover_config *config, size_t index);
    /* The first of those that holds every place that suits the job; or one past the last. */
    size_t (*job_scope)(const struct drover_config *config, const struct drover_job *job);

    /* The name of one object of a kind, counting from 0; NULL past the last. */
    const char *(*object_name)(const struct drover_config *config, const char *kind, size_t index);
    /* From qsub -js, qalter -ot and qsub -dl; each is 0 if it was not given. */
    int64_t (*job_share)(const struct drover_job *job);
    int64_t (*job_override_tickets)(const struct drover_job *job);
    int64_t (*job_deadline)(const struct drover_job *job);
    /* The most slots that the job accepts. */
    int64_t (*job_max_slots)(const struct drover_job *job);
    /* The first parallel environment that its -pe matches, or NULL. */
    const char *(*job_pe)(const struct drover_config *config, const struct drover_job *job);
    /* Whether its hard -q names a queue, on any host. */
    bool (*job_names_queue)(const struct drover_job *job, const char *queue);
    /*
     * Whether its hard -l has a resource, by its full name. If so, `*amount` receives the amount,
     * or NaN for a string. h_rt and s_rt are exact only if their complex has an urgency.
     */
    bool (*job_requests)(const struct drover_config *config, const struct drover_job *job,
                         const char *resource, double *amount);
};

/* The `capacity` that `save` is given. */
#define DROVER_POLICY_SAVE_MAX (1 << 20)

/* A policy fills in any of the three interfaces. */
struct drover_policy_ops {
    struct drover_plugin_head head;

    /*
     * Required. Each configuration gets a policy of its own, and is refused if this fails.
     * `services` outlives the policy; `*self` is passed to the other operations.
     */
    int (*create)(const struct drover_policy_services *services, const struct drover_config *config,
                  void **self, struct drover_error *err);
    void (*destroy)(void *self);

    /*
     * Order. Jobs with the same account, request, -p, -js, -ot and -dl share a bucket. `key` places
     * a job in its bucket, lowest first, and may not depend on the time. The first jobs of the
     * buckets are then ranked: `prepare` comes once, `rate` adds to a job's rating, and `score`
     * turns that, or anything else, into a number, highest first. The keys and scores of all
     * policies add up, and ties go to the older job. In a large backlog, the core also asks what a
     * job would score under another account.
     */
    double (*key)(void *self, const struct drover_job *job);
    void (*prepare)(void *self, const struct drover_ledger *ledger, int64_t now);
    void (*rate)(void *self, const struct drover_job *job, int64_t now,
                 struct drover_rating *rating);
    double (*score)(void *self, const struct drover_job *job, int64_t now,
                    const struct drover_rating *rating);

    /* Plan. Walks the candidates with `next` and starts some. Returning early ends the pass. */
    void (*plan)(void *self, struct drover_pass *pass);

    /*
     * Place. Ranks one of the places where a job fits, among those that meet its soft requests. The
     * rank arrives as the policies before this one have left it, at first zeroed.
     */
    void (*place)(void *self, const struct drover_job *job, const struct drover_place *place,
                  struct drover_rank *rank);

    /* Tells of each run that has ended. */
    void (*ended)(void *self, const struct drover_job *job, const struct drover_ending *ending);

    /*
     * For a policy that learns. `save` writes at most `capacity` bytes, and returns how many. The
     * master calls it about once a minute, before a new configuration, and when it stops. The next
     * policy of that name gets them through `restore`, after `create` and before it sees any job.
     * They may be from another version of the plugin.
     */
    size_t (*save)(void *self, void *data, size_t capacity);
    void (*restore)(void *self, const void *data, size_t size);

    /* Whether each start changes the order. The pass then calls `prepare`, and ranks anew. */
    bool (*follows_starts)(void *self);
    /* Its trees for `drover shares`, from 0 on and then NULL. `prepare` has just been called. */
    const struct drover_tree *(*report_tree)(void *self, size_t index);

    /* For qstat -r: the part of a job's resource_urgency that is due to one resource. */
    double (*request_urgency)(void *self, const struct drover_job *job, const char *resource);

    /*
     * Whether what `place` gives follows from the place's names and formula values alone, whatever
     * the job and the time. If all policies that place say so, a place is ranked anew only when it
     * changes; otherwise each start ranks every place where the job fits.
     */
    bool (*places_all_alike)(void *self);
};

#endif
