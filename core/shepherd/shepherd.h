/*
 * The shepherd supervises one run at a time. It starts the steps, obeys orders, enforces limits,
 * and leaves a result in the spool when the last process is gone. It needs no daemon for any of
 * that.
 */
#ifndef DROVER_SHEPHERD_SHEPHERD_H
#define DROVER_SHEPHERD_SHEPHERD_H

#include "loader/loader.h"
#include "shepherd/scratch.h"
#include "wire/channel.h"

/* What all of a spawner's shepherds share. */
struct site {
    const char *root;
    char *commands; /* the directory of qsub and its kin */
    const struct drover_executor_ops *executor;
    uint32_t abilities; /* enum drover_ability */
    int64_t descriptor_limit;
    pid_t spawner;
    int signals; /* a signalfd for SIGCHLD and SIGTERM */
};

struct step {
    pid_t pid;  /* 0 before it starts and after it is reaped */
    int report; /* a pipe on which the child says why it could not run the command */
    struct step_result result;
    int64_t began; /* on clock_since_boot, so that setting the clock does not change its duration */
    struct relay *relay;  /* to its qrsh, while there is one */
    struct channel *hook; /* to its drover-hook, likewise */
};

/* Why a run is being killed, or has been warned. */
struct cause {
    enum failure failure;
    char *reason; /* NULL if there is no cause */
    int signal;
};

/* In order. The stages after the job close those before it, the last one first. */
enum stage {
    STAGE_CLIENT, /* an interactive job waits for its qrsh */
    STAGE_PROLOG,
    STAGE_FILES_IN,
    STAGE_PE_START,
    STAGE_PRE,
    STAGE_RESTART, /* only for a job that has a checkpoint */
    STAGE_STARTER, /* only for a starter_method that is a hook */
    STAGE_JOB,
    STAGE_POST,
    STAGE_PE_STOP,
    STAGE_EPILOG,
    STAGE_CLEAN,     /* after that, since even an epilog can have the job run again */
    STAGE_FILES_OUT, /* last, since the output of all others goes with it */
    STAGE_DONE
};

/* How far the present stage has come. */
enum phase {
    PHASE_NEW,
    PHASE_RUNNING,
    PHASE_SWEEPING,
    PHASE_DELIVERING
};

/* Why the present stage's method is being killed. */
enum cut {
    CUT_NONE,
    CUT_BY_KILL,
    CUT_BY_TIMEOUT
};

/* From the gentlest to the harshest. */
enum kill_manner {
    KILL_WITH_NOTICE, /* the warning of -notify, and then as the next */
    KILL_BY_METHOD,   /* terminate_method, and then as the next */
    KILL_AT_ONCE,
    KILL_BY_FORCE /* and -post does not run */
};

enum termination {
    TERMINATION_NONE,
    TERMINATION_NOTIFIED,
    TERMINATION_BY_METHOD,
    TERMINATION_KILLED
};

/* A command that runs beside the job. It borrows. */
struct procedure {
    const char *name;
    const char *function; /* its name in a hook's file */
    const char *text;     /* NULL if there is none */
    enum failure failure; /* the job's code if it fails */
    bool is_users;        /* -pre or -post: a shell's command line, under the job's limits */
    bool is_contained;    /* the site's, but under the job's limits on all its processes together */
    bool must_run;        /* even if the job's directory or output files are out of reach */
};

struct suspension {
    bool ordered;
    bool applied; /* by a method, or by freezing */
    bool frozen;  /* the executor has stopped everything */
    bool awaits_command;
    struct step command;
    int64_t method_time_left; /* while frozen */
    int64_t settle_ms;        /* see settling.h */
};

enum migration {
    MIGRATION_NONE,
    MIGRATION_WANTED,
    MIGRATION_BEGUN /* the job has been asked to save itself */
};

struct checkpoints {
    struct step command;
    bool is_saving; /* by that command, if there is one, and then by the signal */
    bool is_taken;
    enum migration migration;
    char *reason;    /* for the migration */
    bool is_deleted; /* the master has ordered a kill after which it will not wait again */
};

/* Deadlines are on the monotonic clock, and 0 when they are not set. */
struct shepherd {
    const struct site *site;
    struct channel execd;
    struct spare spare;

    struct start start; /* this and the rest belong to the present run */
    int record;
    void *container;
    char *tmpdir;
    bool keeps_tmpdir; /* whose files could not be staged out */
    bool has_written_notice;
    double limits[LIMIT_COUNT]; /* INFINITY where there is none */

    enum stage stage;
    enum phase phase;
    bool has_run[STAGE_DONE]; /* or would have, had there been a method */
    enum cut cut;
    enum run_outcome outcome;
    char *queue_error;           /* why the queue must take no more jobs, or NULL */
    char *disable_reason;        /* why a hook wants the host disabled, or NULL */
    struct texts hook_variables; /* as in a hook_answer */
    struct texts hook_command;   /* from a starter hook, or empty */
    char *post_failure;          /* for the job's standard error, or NULL */

    struct step main;
    ARRAY_OF(struct step *) steps; /* from qrsh -inherit, in order */
    struct step method;            /* the present stage's */
    struct step terminator;        /* a terminate_method that is a command */
    struct attachment attachment;  /* of the main step's qrsh */
    struct transcript *transcript; /* NULL until a method needs it */
    struct integers spared;        /* sorted; see members.h */
    bool has_children;
    bool concluded;
    bool adopted; /* by another execd than the one that it came from */

    struct suspension suspension;
    struct checkpoints checkpoints;
    enum termination termination;
    size_t termination_steps; /* of terminate_method, so far */
    bool forced;
    bool reniced;          /* away from the queue's nice value */
    bool is_out_of_memory; /* in the present stage */
    char *last_kill_order; /* its reason, or NULL */
    int grace_signal;      /* that of the order which began the kill, or 0 */
    double grace_seconds;
    struct cause killing;
    struct cause warning;
    unsigned warned; /* a bit for each soft limit that has been passed */
    int64_t began;
    bool has_had_step;
    int64_t last_sample;
    struct {
        int64_t attach;
        int64_t kill;
        int64_t sweep;
        int64_t method;
        int64_t suspend;
        int64_t control;
        int64_t settle;
        int64_t checkpoint;
        int64_t saving;
        int64_t soft_run_time;
        int64_t hard_run_time;
        int64_t warning_ends;
        int64_t sample;
        int64_t reconnect;
        int64_t lease;
    } due;
};

/* Sees a run through. Closes the channel to the execd unless it can take another run. */
void shepherd_run(struct shepherd *shepherd);
/* Kills the run. Its closing stages still follow. The first reason given is the one told. */
void shepherd_kill(struct shepherd *shepherd, enum failure failure, const char *reason,
                   enum kill_manner manner);
/* Signals a step's process group. */
void step_signal(const struct step *step, int number);
/* Whether a deadline is set and has come. If so it is unset. */
bool deadline_has_come(int64_t *deadline, int64_t now);
/* The moment some seconds from now. */
int64_t deadline_in(double seconds);
/* Whether the script is to run here. On a job's further hosts only the steps of qrsh -inherit do.
 */
bool shepherd_has_script(const struct shepherd *shepherd);
/* The host that the shepherd is on. */
const char *shepherd_host(const struct shepherd *shepherd);

#endif
