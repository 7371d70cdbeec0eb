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
    int64_t descriptor_limit;
    int signals; /* a signalfd for SIGCHLD and SIGTERM */
};

struct step {
    pid_t pid;  /* 0 before it starts and after it is reaped */
    int report; /* a pipe on which the child says why it could not run the command */
    struct step_result result;
    struct relay *relay; /* to its qrsh, while there is one */
};

/* Why a run is being killed, or has been warned. */
struct cause {
    enum failure failure;
    char *reason; /* NULL if there is no cause */
    int signal;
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
    double limits[LIMIT_COUNT]; /* INFINITY where there is none */

    struct step main;
    ARRAY_OF(struct step *) steps; /* from qrsh -inherit, in order */
    bool ending;                   /* the main step is over, and the rest is being killed */
    bool concluded;
    bool adopted; /* by another execd than the one that it came from */

    bool suspended;
    struct cause killing;
    struct cause warning;
    unsigned warned; /* a bit for each soft limit that has been passed */
    int64_t began;
    int64_t last_sample;
    struct {
        int64_t attach;
        int64_t kill;
        int64_t suspend;
        int64_t soft_run_time;
        int64_t hard_run_time;
        int64_t warning_ends;
        int64_t sample;
        int64_t reconnect;
    } due;
};

/* Sees a run through. Closes the channel to the execd unless it can take another run. */
void shepherd_run(struct shepherd *shepherd);
/* Kills the run, after the grace of -notify if `gently`. The first reason given is the one told. */
void shepherd_kill(struct shepherd *shepherd, enum failure failure, const char *reason,
                   bool gently);
/* Signals a step's process group. */
void step_signal(const struct step *step, int number);
/* Whether a deadline is set and has come. If so it is unset. */
bool deadline_has_come(int64_t *deadline, int64_t now);
/* The moment some seconds from now. */
int64_t deadline_in(double seconds);
/* The host that the shepherd is on. */
const char *shepherd_host(const struct shepherd *shepherd);

#endif
