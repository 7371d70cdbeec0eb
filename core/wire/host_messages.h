/* The bodies of the messages between master, execd, shepherd and qrsh. */
#ifndef DROVER_WIRE_HOST_MESSAGES_H
#define DROVER_WIRE_HOST_MESSAGES_H

#include "model/checkpoint.h"
#include "model/containment.h"
#include "model/job.h"
#include "model/run.h"
#include "wire/farm_messages.h"

/* An execd's first message. */
struct hello {
    char *host;
    char *boot_id;
    struct integers runs; /* all in its spool, ended or not */
    int64_t epoch;        /* the latest that it has been welcomed in; 0 from a local execd */
};

/* The master's answer, which it sends again whenever the configuration changes. */
struct welcome {
    int64_t epoch;
    char *executor;
    struct texts sensors;
    double load_report_seconds;
    struct settings settings;  /* all that a local configuration can hold, as it is for this host */
    bool runs_no_jobs;         /* it is no execution host, and has only its door to keep */
    struct remote_nodes nodes; /* that it is to front */
    struct texts masters;      /* the addresses of those that may lead */
    bool takes_load_updates;
};

/* The first one after WELCOME opens the host for jobs. */
struct load_report {
    struct load_values values;
};

/* It stands for a report that differs only in numbers from the last one since WELCOME. */
struct load_update {
    struct load_changes changes;
};

struct limit {
    char *name; /* such as "h_vmem" */
    double value;
};

/* A user as the execution host knows them. */
struct login {
    char *name;
    int64_t uid;
    int64_t gid;
    struct integers groups;
    char *home;
    char *shell;
};

/* What runs around a job, as it is configured (model/method.h). Each is NULL if there is none. */
struct methods {
    char *prolog;
    char *epilog;
    char *pe_start;
    char *pe_stop;
    char *starter;
    char *suspend;
    char *resume;
    char *terminate;
    double terminate_seconds;
    double timeout_seconds;
};

/* A resource's amount or text, under its full name. */
struct hook_item {
    char *name;
    char *text; /* NULL for an amount */
    double number;
    bool is_boolean;
};

struct hook_items {
    ARRAY_MEMBERS(struct hook_item);
};

/* A job's resources, as only the master can read them. */
struct hook_resources {
    struct hook_items hard;
    struct hook_items soft;
    struct hook_items granted; /* what a run consumes, in all */
};

/* All that a shepherd needs. The master may send it twice; the run's number gives that away. */
struct start {
    int64_t run;
    int64_t epoch;
    int64_t task;
    int64_t ticket;
    bool restarted;
    struct job_record job;
    struct bytes script;
    struct bytes environment;
    struct allocation allocation;
    ARRAY_OF(struct limit) limits; /* for this host, already multiplied by its slots */
    char *shell;                   /* the queue's */
    bool ignore_hash_bang;
    char *tmpdir;
    double notify_seconds;
    char *arch;
    struct login login; /* added by the execd */
    struct methods methods;
    int64_t nice;
    struct texts login_shells;
    char *processors;      /* the queue's, for methods */
    char *cpus;            /* as the kernel lists them: "0-3,8". NULL or empty for no binding */
    char *memory_nodes;    /* likewise */
    int64_t memory_policy; /* enum drover_memory_policy */
    struct texts denied_devices;          /* paths */
    struct hook_resources hook_resources; /* only if a method is a hook */
    struct containment containment;
    int64_t keeping; /* enum keeping */
    int64_t grant;   /* the allocation's first on this host; only with 0 does the script run here */
    int64_t lease;   /* if not 0, the run is killed after so many ms without contact (contact.h) */
    struct texts variables;          /* NAME=VALUE, for what the run has on this host */
    struct texts confined_variables; /* they replace those where the devices are indeed denied */
    struct checkpoint_plan checkpoint;
};

/* The queue instance that a start is for. */
const struct grant *start_grant(const struct start *start) NEVER_NULL;

/* The state that a run should be in. Hearing it twice does no harm. */
struct order {
    int64_t run;
    bool suspended;
    char *kill_reason;    /* NULL to let it live */
    bool urgent;          /* skip the grace of -notify, terminate_method and -post */
    int64_t grace_signal; /* if set, it warns of the kill in place of -notify */
    double grace_seconds;
    bool has_nice; /* otherwise the queue's nice value applies */
    int64_t nice;
    bool requeues;  /* after the kill, the task will wait again */
    int64_t signal; /* to pass to the job's processes; unlike the rest, it is sent only once */
};

struct usage_report {
    int64_t run;
    struct usage usage;
    bool is_checkpointed; /* during this run */
};

struct run_reference {
    int64_t run;
};

/* The mark that a shepherd leaves in the spool before it starts anything. */
struct begun {
    int64_t time;
    int64_t uid;
    int64_t gid;
    char *tmpdir;
};

struct window {
    int64_t rows;
    int64_t columns;
};

/* See terminal_modes.h. */
struct terminal_modes {
    struct integers keys;
    bool is_utf8;
    bool passes_stop_key; /* Ctrl-S is a key like any other */
};

#define X11_COOKIE_SCHEME "MIT-MAGIC-COOKIE-1"

enum {
    X11_FIRST_PORT = 6000
};

struct x11_offer {
    struct bytes cookie; /* made up for the session; empty if X11 is not forwarded */
    int64_t screen;
};

/* Asks for the streams of an interactive job, or for a new step. The reply is DONE or FAILED. */
struct attachment {
    int64_t run;
    int64_t secret;
    bool pty;
    struct window window;
    struct terminal_modes modes;
    struct x11_offer x11;
    struct texts command; /* of a new step; the rest, too, is only for that */
    bool no_shell;
    struct bytes environment;
    char *directory;
};

/* A client sends input only while less than this much awaits CREDIT, so signals always pass. */
enum {
    STREAM_WINDOW = 256 * 1024,
    STREAM_CHUNK = 64 * 1024
};

struct stream_data {
    int64_t stream;    /* 0, 1 or 2; or a tunnel */
    struct bytes data; /* empty at the end of input */
};

struct stream_number {
    int64_t number;
};

struct tunnel_credit {
    int64_t tunnel;
    int64_t bytes;
};

extern const struct schema terminal_modes_schema, tunnel_credit_schema;
extern const struct schema hook_item_schema, hook_resources_schema, hello_schema, welcome_schema,
    load_report_schema, load_update_schema, login_schema, start_schema, order_schema,
    usage_report_schema, run_reference_schema, begun_schema, window_schema, attachment_schema,
    stream_data_schema, stream_number_schema;

#endif
