/* A job as it was submitted. Its script and environment travel and are stored apart from it. */
#ifndef DROVER_MODEL_JOB_H
#define DROVER_MODEL_JOB_H

#include "model/dialect.h"
#include "model/request.h"
#include "model/tasks.h"

#define DEFAULT_ACCOUNT "sge"
#define DEFAULT_DEPARTMENT "defaultdepartment"

#define JOB_MAIL_OCCASIONS "beasf"
/* In the directory of a job from DRMAA, this stands for the task's number. */
#define JOB_TASK_PLACEHOLDER "$drmaa_incr_ph$"

#define JOB_MAX_SCRIPT (8 * MIB)
#define JOB_MAX_ENVIRONMENT (2 * MIB)
#define JOB_MAX_ARGUMENT (128 * KIB)
#define JOB_MAX_RECORD (2 * MIB) /* options and arguments together */

enum {
    JOB_MIN_PRIORITY = -1023,
    JOB_MAX_PRIORITY = 1024,
    JOB_MAX_SHARE = INT32_MAX, /* -js and -ot */
    JOB_MAX_NAME = 511,        /* and of an account or a mail address */
    JOB_MAX_NAME_PATTERN = 1024,
    JOB_MAX_LIST = 100000, /* dependencies */
    JOB_MAX_CONTEXT = 1000,
    JOB_MAX_RECIPIENTS = 32,
    JOB_MAX_HOOK = 16384, /* the command of -pre or -post */
};

/* An option that may be left to a default. */
enum answer {
    ANSWER_DEFAULT,
    ANSWER_YES,
    ANSWER_NO
};
extern const char *const answer_names[];

/* What the user chose. */
struct job_spec {
    char *name;
    char *command; /* the script's name as given, or the program */
    struct texts arguments;
    bool binary;      /* -b y: there is no script */
    bool no_shell;    /* -shell n */
    bool interactive; /* qrsh: the streams go to a client; without a command, a login shell runs */
    bool immediate;   /* -now y */
    char *shell;      /* -S */
    char *directory;  /* NULL for the owner's home */
    char *submit_directory;
    char *submit_host;
    char *stdin_path;
    char *stdout_path;
    char *stderr_path;
    bool merge_stderr;
    bool notify;
    int64_t rerun; /* enum answer */
    char *account;
    char *project;
    int64_t priority;
    int64_t share;
    int64_t not_before;
    struct task_range tasks; /* empty unless it is an array */
    int64_t max_running;     /* -tc; 0 for no limit */
    struct request request;
    struct texts hold_jobs;  /* -hold_jid, as given */
    struct texts hold_tasks; /* -hold_jid_ad, as given */
    struct settings context;
    char *mail_when; /* letters of JOB_MAIL_OCCASIONS */
    struct texts mail_to;
    char *depend;               /* -depend */
    char *pre_command;          /* -pre */
    char *post_command;         /* -post */
    char *job_class;            /* -jc */
    int64_t reservation;        /* -ar */
    int64_t deadline;           /* -dl */
    int64_t override_tickets;   /* qalter -ot */
    struct texts stage_in;      /* -stagein */
    struct texts stage_out;     /* -stageout */
    char *checkpoint_when;      /* -c LETTERS */
    int64_t checkpoint_seconds; /* -c TIME */
    int64_t failed_in;          /* -failed: of its range, it has only what failed in this job */
    struct dialect dialect;
};

/* Who a job belongs to, as the kernel told the master. */
struct owner {
    char *name;
    char *group;
    int64_t uid;
    int64_t gid;
};

struct job_set {
    struct integers ids; /* in order */
};

struct job_sets {
    ARRAY_MEMBERS(struct job_set);
};

/* The spec, with what the master added on accepting it. Every user may read this. */
struct job_record {
    int64_t id;
    int64_t version; /* counts alterations */
    struct owner owner;
    int64_t submit_time;
    struct job_spec spec;
    struct integers predecessors; /* the jobs that hold_jobs stood for */
    struct integers array_predecessors;
    char *department;            /* NULL for the default one */
    struct job_sets depend_jobs; /* the jobs that each test of -depend stood for */
    char *origin;                /* the host that vouched for the owner; NULL for the master's */
    int64_t drmaa_session;       /* the one that submitted it, or 0 */
};

extern const struct schema job_spec_schema;
extern const struct schema owner_schema;
extern const struct schema job_set_schema;
extern const struct schema job_record_schema;

bool job_is_array(const struct job_spec *spec);
/* The array's range, or task 1. */
struct task_range job_tasks(const struct job_spec *spec);
/* "7" or, for a task of an array, "7.3". */
struct label job_task_label(int64_t job, bool array, int64_t task);

/* Checks a name given with -N. */
int job_check_name(const char *name, struct drover_error *err);
/* A valid name for a job that runs `command`. The caller frees it. */
char *job_default_name(const char *command) NEVER_NULL;
/* Checks an address given with -M. */
int job_check_recipient(const char *address, struct drover_error *err);
/* Checks every rule that needs no knowledge of the cluster. */
int job_check_spec(const struct job_spec *spec, struct drover_error *err);

/*
 * Picks from "[HOST:]PATH,...", as -o, -e, -i and -S take it, the path that applies on `host`.
 * NULL if none does, or `list` is NULL. The caller frees the result.
 */
char *job_path_for_host(const char *list, const char *host);

#endif
