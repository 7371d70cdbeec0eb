/*
 * The master's memory: the cluster, its live jobs and their runs. Everyone reads it. It changes
 * through state_apply (apply.h), and is rebuilt from the store by state_restore (rows.h).
 */
#ifndef DROVER_MASTER_STATE_H
#define DROVER_MASTER_STATE_H

#include "loader/policies.h"
#include "master/dossier.h"
#include "master/job_table.h"
#include "master/journal.h"
#include "master/memories.h"
#include "master/reprioritize.h"
#include "master/tokens.h"
#include "sched/occupancy.h"
#include "sched/preemption.h"
#include "wire/client_messages.h"

struct lookalikes;

/* A task whose -pre command has failed, and which is to be tried again. */
struct retry {
    int64_t task;
    int64_t failures;
    int64_t not_before;
    char *reason; /* of the last */
};

struct retries {
    ARRAY_MEMBERS(struct retry);
};

/* What few jobs have is kept apart, so that a plain job stays small. */
struct job_extras {
    struct job *job;
    struct heap_node alarm;     /* in the state's alarms while it is too early to start */
    struct job_summary summary; /* only of an array, or a job that asks for mail */
    struct task_errors errors;
    struct retries retries;
    int64_t unfinished_predecessors;
    struct integers array_predecessors;
    struct integers successors; /* both lists may name jobs that have finished since */
    struct integers array_successors;
    struct dependent *dependent; /* if it has -depend */
    struct demand *demand;       /* while it is ready, if it needs licences */
    int64_t demanding_tasks;
};

/* A run on one of its hosts; see parts.h. */
struct part {
    const char *host;
    int64_t grant; /* the allocation's first on that host */
    struct usage usage;
    bool has_ended;
    bool is_reported; /* so the host keeps the result until it hears FORGET */
    struct run_result result;
    struct run *run;
    LIST_ENTRY(part) on_host;
};

struct run {
    struct run_record record;
    struct job *job;
    struct occupant occupant;
    struct tenant tenant;
    ARRAY_OF(struct part) parts;
    bool may_live_on;   /* on a host that was taken for dead, so it must not be run again */
    struct usage usage; /* as last reported */
    bool has_nice;      /* from reprioritize */
    int nice;
    TAILQ_ENTRY(run) in_job;
};

/* A million may wait, so every member counts. */
struct job {
    struct drover_job sched;
    struct dossier *dossier;
    struct digest script;
    struct digest environment;
    const struct task_map *waiting; /* the tasks that neither run nor have ended */
    TAILQ_HEAD(, run) runs;
    struct job_extras *extras; /* or NULL */
    int32_t running;
    bool array;
    bool has_dialect;
    bool unsaved;
    bool finished;
};

/* The last numbers that were handed out. */
struct counters {
    int64_t job;
    int64_t event;
    int64_t history;
    int64_t revision;
    int64_t epoch; /* counts the master's starts */
    int64_t reservation;
    int64_t identity; /* of the cluster: random, and never changed */
    int64_t imported; /* of those in the history, the last that was given to an imported record */
};

/* A failed run whose end waits for a verdict on its host; see suspects.h. */
struct held_run {
    int64_t id;
    int64_t until; /* on the monotonic clock */
};

struct held_runs {
    ARRAY_MEMBERS(struct held_run);
};

struct state {
    struct journal *journal;
    struct counters counters;
    bool counters_unsaved;
    bool queues_unsaved;
    struct setup setup;
    struct cluster *cluster; /* the setup's */
    struct backlog *backlog;
    struct preemption *preemption;
    struct drover_ledger ledger;
    struct memories memories;
    struct job_table jobs;
    struct job_tables jobs_by_owner;
    struct shelf shelf;
    struct map runs;
    struct map parts_by_host; /* see parts.h */
    struct held_runs held_runs;
    struct map host_logs; /* by host; see drains.h */
    struct map keys;      /* by host; see keys.h */
    struct texts masters; /* those of the hosts that may lead */
    struct map watched;   /* by job; see watched.h */
    struct map demands;   /* these four are those of demands.h */
    LIST_HEAD(, demand) acquiring;
    struct map tickets;
    bool has_answers;
    struct heap alarms;
    int64_t clock_lead;       /* of the wall clock over the monotonic one, at the last look */
    int64_t reservations_due; /* before this, no reservation or window needs a look */
    struct reprioritizing reprioritizing;
    struct integers immediate; /* -now y jobs that no complete pass has seen yet */
    struct tokens tokens;
    ARRAY_OF(struct job *) unsaved; /* finished jobs, too, stay here until the next commit */
};

/* An empty state with no cluster yet. */
struct state *state_create(struct journal *journal) NEVER_NULL;
/* Accepts NULL. */
void state_destroy(struct state *state);
/* Moves all jobs and runs over to another setup, and leaves the old one in its place. */
void state_configure(struct state *state, struct setup *setup);

/* Each gives NULL if there is none. */
struct job *state_find_job(const struct state *state, int64_t id);
struct run *state_find_run(const struct state *state, int64_t id);
struct run *job_find_run(const struct job *job, int64_t task);

const char *job_owner(const struct job *job);
const struct job_terms *job_terms(const struct job *job) NEVER_NULL;
/* The moment before which it may not start, while that lies ahead; else 0. */
int64_t job_delayed_until(const struct job *job);
/* The caller clears the record. */
void job_read_record(const struct job *job, struct job_record *record);
/* For reading: all empty if the job has none. */
const struct job_extras *job_extras(const struct job *job) NEVER_NULL;
struct job_extras *job_make_extras(struct job *job) NEVER_NULL;
/* Its waiting tasks, for changing. Pointers into them last until the next state_refresh_job. */
struct task_map *job_edit_waiting(struct job *job) NEVER_NULL;
/* Takes over a map, in place of the one that it has. */
void job_set_waiting(struct job *job, struct task_map waiting);
/* The flags that all of a job's waiting tasks have on top of their own. */
int64_t job_waiting_flags(const struct job *job);
/* Whether so many of its tasks are in error, among others that are not, that no more may start. */
bool job_is_too_scattered(const struct job *job);
/* How many of a ready job's tasks could start now, given room. */
int64_t job_count_startable(const struct job *job);
/* A run's flags, with those that follow from its queue. */
int64_t run_flags(const struct state *state, const struct run *run);
/* Whether a task that was interrupted may be run again. */
bool run_is_rerunnable(const struct state *state, const struct run *run);

/* The building blocks of apply.c and of restoring. They change memory only. */

/* Adds a job that has no tasks yet. */
struct job *state_add_job(struct state *state, const struct job_record *record) NEVER_NULL;
/*
 * The same from its dossier, which it takes over, among many. It leaves the shelf alone. A job that
 * has dependencies gets extras, and is not linked.
 */
struct job *state_restore_job(struct state *state, struct dossier *dossier,
                              const struct job_heading *heading,
                              struct lookalikes *lookalikes) NEVER_NULL;
void state_replace_record(struct state *state, struct job *job, const struct job_record *record);
/* Takes a job out of every index, but does not free it. */
void state_remove_job(struct state *state, struct job *job);
void state_free_job(struct state *state, struct job *job);
/* Takes over what the record owns. */
struct run *state_add_run(struct state *state, struct job *job,
                          struct run_record *record) NEVER_NULL;
void state_remove_run(struct state *state, struct run *run);
/* Keeps a job from starting before a moment, in place of any earlier such moment. */
void state_delay_job(struct state *state, struct job *job, int64_t until);
/* Tells the scheduler whether the job has a task that may start. Call it after any change. */
void state_refresh_job(struct state *state, struct job *job);
/* Notes that the job's tasks must be written with the next commit. */
void state_touch_job(struct state *state, struct job *job);

#endif
