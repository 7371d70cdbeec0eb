/* The bodies of the messages between clients and the master. */
#ifndef DROVER_WIRE_CLIENT_MESSAGES_H
#define DROVER_WIRE_CLIENT_MESSAGES_H

#include "model/accounting.h"
#include "model/config.h"
#include "model/event.h"
#include "model/job.h"
#include "wire/farm_messages.h"
#include "wire/plugin_messages.h"

/* qsub -w. */
enum verification {
    VERIFY_WARN_QUIETLY, /* the default: the receipt has the warnings, for a terminal */
    VERIFY_NONE,
    VERIFY_WARN,
    VERIFY_REFUSE,
    VERIFY_ONLY_IDLE, /* change nothing; say whether it could run on an idle cluster */
    VERIFY_ONLY_NOW,  /* change nothing; say whether it could run now */
};

struct submission {
    int64_t token; /* random; a second submission with the same token makes no second job */
    struct job_spec spec;
    struct bytes script;
    struct bytes environment; /* packed */
    int64_t holds;            /* enum task_flag */
    int64_t verification;
    int64_t drmaa_session;        /* random; 0 for none. Its jobs end where others go into error */
    struct task_map chosen_tasks; /* with spec.failed_in: the only ones that the job gets */
};

/* Replaces a job's spec and environment, unless someone else has since `version` was read. */
struct alteration {
    int64_t job;
    int64_t version;
    struct job_spec spec;
    struct bytes environment;
    int64_t verification;
};

struct receipt {
    int64_t job;
    struct texts warnings; /* why no queue is suitable, if none is */
    char *unmeetable;      /* why its -depend can never be met, if so */
    /* The server's JSV may have changed these. */
    char *name;
    struct task_range tasks;
    struct texts messages; /* from the submit hook */
};

/* A job to put before a submission verifier. */
struct jsv_request {
    char *url;       /* on the server's side */
    int64_t timeout; /* milliseconds */
    char *client;    /* the command that submits it */
    int64_t job;     /* the id that it would get; 0 on the client's side */
    struct owner user;
    struct submission submission;
};

extern const struct schema jsv_request_schema;

/* A job by number, or else the jobs with a name that matches; and some or all of their tasks. */
struct target {
    int64_t job;
    char *name;
    struct task_range tasks;
};

/* With no targets, every job of the users. Names, too, count only among those. */
struct selection {
    ARRAY_OF(struct target) targets;
    struct texts users; /* patterns; the caller, if there are none */
};

enum job_action {
    ACTION_DELETE = 1, /* so that a request that names no action does nothing */
    ACTION_HOLD,
    ACTION_RELEASE,
    ACTION_SUSPEND,
    ACTION_RESUME,
    ACTION_REQUEUE,
    ACTION_CLEAR_ERROR,
    ACTION_SIGNAL,
};

struct job_control {
    int64_t action; /* enum job_action */
    struct selection selection;
    int64_t holds; /* enum task_flag */
    bool force;
    bool own_holds_only; /* leave out, and do not refuse, holds that the caller may not change */
    struct texts queues; /* if there are any patterns, only the tasks that run there */
    int64_t signal;      /* of ACTION_SIGNAL */
};

struct queue_control {
    int64_t change; /* one of the EVENT_QUEUE types */
    struct texts patterns;
    char *reason;
};

enum verdict {
    VERDICT_DONE,
    VERDICT_REGISTERED, /* the task is running, and will be killed */
    VERDICT_FORCED,
    VERDICT_ALREADY,
    VERDICT_NOT_FOUND,
    VERDICT_NO_SUCH_TASK,
    VERDICT_DENIED,
    VERDICT_NEEDS_MANAGER,
    VERDICT_NOT_RUNNING,
    VERDICT_NOT_RERUNNABLE,
    VERDICT_TOO_SCATTERED,
};

/* What a control did to a job, to some of its tasks, or to a queue instance. */
struct outcome {
    int64_t verdict;
    int64_t job;
    struct task_range tasks; /* empty for a whole job */
    char *name;              /* of a queue instance, or the pattern that matched nothing */
    char *actor;
};

struct outcomes {
    ARRAY_MEMBERS(struct outcome);
};

struct job_query {
    struct selection selection;
    struct request filter; /* only jobs in, or bound for, the queues that this selects */
    bool with_record;      /* LIST_JOBS */
    bool is_brief;         /* LIST_JOBS: no project, department or usage; of a rating, the score */
    bool with_script;      /* DESCRIBE_JOBS */
    bool with_estimate;    /* DESCRIBE_JOBS */
};

/* What one hard request adds to a job's urgency. */
struct contribution {
    char *resource;
    double urgency;
};

struct contributions {
    ARRAY_MEMBERS(struct contribution);
};

/* How the policies rate a task. It is empty for one that is held. */
struct task_rating {
    double score;
    double priority_rank;
    double ticket_rank;
    double urgency_rank;
    double share_tickets;
    double functional_tickets;
    double override_tickets;
    double share;
    double resource_urgency;
    double waiting_urgency;
    double deadline_urgency;
};

/* One running task, or a span of waiting ones. */
struct task_row {
    int64_t job;
    char *name;
    char *owner;
    char *project;
    char *department;
    int64_t priority;
    int64_t share;
    int64_t submit_time;
    bool array;
    struct task_range tasks;
    int64_t flags; /* enum task_flag */
    char *state;   /* the same as letters; the client fills it in */
    int64_t slots;
    int64_t start_time;
    char *queue;
    char *host;
    char *pe;
    struct usage usage;
    struct bytes record; /* an encoded job_record, on request, in a job's first row */
    int64_t deadline;
    int64_t override_tickets;
    struct task_rating rating;
    struct contributions contributions; /* those that are not 0; they come with the record */
    struct assignments assignments;
    char *silent_host;    /* one of a running task's hosts that does not answer, or NULL */
    struct grants grants; /* of a task that runs in more than one queue instance; else empty */
    bool awaits_verdict;  /* it has failed at once, and its host may turn out to be bad */
};

struct task_rows {
    ARRAY_MEMBERS(struct task_row);
};

/* Why a task is in the error state. */
struct task_error {
    int64_t task;
    int64_t time;
    char *reason;
};

struct task_errors {
    ARRAY_MEMBERS(struct task_error);
};

struct job_detail {
    struct job_record record;
    struct task_rows rows;
    struct task_errors errors;
    struct texts waiting_reasons;
    struct integers predecessors; /* those that it still waits for */
    struct integers array_predecessors;
    struct integers successors;
    struct integers array_successors;
    bool disclosed; /* the caller is the owner or a manager, and so gets what follows */
    struct bytes environment;
    struct bytes script;
};

struct job_details {
    ARRAY_MEMBERS(struct job_detail);
};

struct offer_row {
    char *name;
    char *source; /* such as "hl" */
    char *text;   /* as listings show it */
    bool numeric;
    double number;
};

struct offer_rows {
    ARRAY_MEMBERS(struct offer_row);
};

struct queue_row {
    char *queue;
    char *host;
    int64_t flags; /* enum queue_flag */
    int64_t slots;
    int64_t used;
    char *type; /* such as "BIP" */
    char *alarm;
    char *disabled_reason;
    char *error_reason;
    char *suspend_alarm;
    char *subordinate_reason;
    char *calendar_reason;
    struct offer_rows offers;
    int64_t reserved;         /* slots */
    struct texts maintenance; /* the host's windows, described */
};

struct queue_rows {
    ARRAY_MEMBERS(struct queue_row);
};

struct host_row {
    char *name;
    bool up;
    struct offer_rows offers;
};

struct host_rows {
    ARRAY_MEMBERS(struct host_row);
};

/* A whole new configuration. Its revision is that of the one that it was made from. */
struct config_change {
    struct config config;
    bool force;       /* apply it even over what qconf has changed */
    bool only_checks; /* say whether it would be taken, and change nothing */
};

/* The replies are CONFIG: one whole revision, or else a list of them without their objects. */
struct revision_query {
    int64_t revision; /* 0 for the list */
    int64_t newest;   /* list only so many; 0 for all */
};

extern const struct schema revision_query_schema;

struct log_query {
    int64_t after;         /* only later entries; -N stands for the last N */
    int64_t job;           /* only this job's; 0 for all */
    bool follow;           /* events only: go on as new ones happen */
    char *name;            /* history only: only jobs of this name */
    int64_t drmaa_session; /* events only, in place of `job`: only the caller's jobs from there */
    bool
        wants_marks; /* a follower: send EVENT_NONE on catching up, and now and then in a session */
};

struct status {
    char *host;
    int64_t pid;
    int64_t start_time;
    bool connected; /* from an execd: whether it has joined the master */
    char *fault;    /* why the master takes no changes, if it does not */
    int64_t jobs;
    int64_t running_tasks;
    int64_t hosts;
    int64_t hosts_up;
    int64_t slots;
    int64_t used_slots;
    int64_t last_event;
    int64_t epoch;
    char *version; /* NULL from a daemon that is too old to say */
    int64_t time;  /* on the master's clock; likewise 0 */
    struct plugin_rows plugins;
    char *owner; /* the master's user */
    char *caller;
    bool caller_manages;
    char *executor;          /* from an execd: the one in use, once that is known */
    char *unenforced;        /* what it cannot enforce and why, or NULL */
    int64_t fault_code;      /* from an execd: the enum drover_error_code of `fault` */
    bool callers_host_up;    /* the caller's host takes jobs */
    bool takes_chosen_tasks; /* the master knows that member of a submission */
};

struct ticket_query {
    int64_t job;
    int64_t task; /* 0 for a job that is no array */
    char *host;   /* set for a new step there; NULL for the job's own streams */
};

struct ticket {
    int64_t run;
    int64_t secret;
    struct pass pass;
};

extern const struct schema submission_schema, alteration_schema, receipt_schema, selection_schema,
    job_control_schema, queue_control_schema, outcome_schema, job_query_schema, task_row_schema,
    task_error_schema, job_detail_schema, queue_row_schema, host_row_schema, config_change_schema,
    log_query_schema, status_schema, ticket_query_schema, ticket_schema;

#endif
