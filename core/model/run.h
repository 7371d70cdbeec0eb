/*
 * A run is one attempt at one task. It holds an allocation, and steps run inside that: the job's
 * script first, and any more that qrsh -inherit adds.
 */
#ifndef DROVER_MODEL_RUN_H
#define DROVER_MODEL_RUN_H

#include "model/assignment.h"
#include "model/setting.h"
#include "model/tasks.h"

/* Exit statuses with which a job talks to the scheduler. */
enum {
    EXIT_REQUEUE = 99,
    EXIT_ERROR = 100,
    EXIT_SIGNAL_BASE = 128
};

/* Grid Engine's codes for the "failed" field of an accounting record. */
enum failure {
    FAILURE_NONE = 0,
    FAILURE_BEFORE_JOB = 1,
    FAILURE_PROLOG = 8,
    FAILURE_PE_START = 10,
    FAILURE_SETUP = 11, /* of -pre, or a starter_method that cannot be run */
    FAILURE_PE_STOP = 13,
    FAILURE_EPILOG = 15,
    FAILURE_LOST = 19,
    FAILURE_MIGRATED = 24,
    FAILURE_REQUEUED = 25,
    FAILURE_STREAM = 26,
    FAILURE_SHELL = 27,
    FAILURE_DIRECTORY = 28,
    FAILURE_APPLICATION = 30,
    FAILURE_LIMIT = 37,
    FAILURE_KILLED = 100,
};

/* Slots in one queue instance. */
struct grant {
    char *queue;
    char *host;
    int64_t slots;
};

struct grants {
    ARRAY_MEMBERS(struct grant);
};

struct allocation {
    char *pe;
    struct grants grants;     /* the first is where the job's script runs */
    struct settings requests; /* the hard ones, and the defaults that it was charged */
    int64_t duration;         /* how long it is expected to last, in milliseconds */
    int64_t reservation;      /* the one that it lies in, or 0 */
    /* Whose it was when it began, for quotas. One with no user counts against none. */
    char *user;
    char *group;
    char *project;
    struct assignments assignments; /* at most one for each host */
    int64_t ticket;                 /* the broker's, if it has licences */
    char *licenses;                 /* the alternative that was granted */
};

/* A run in progress, as the store keeps it. */
struct run_record {
    int64_t id; /* the number of the event that started it */
    int64_t job;
    int64_t task;
    int64_t flags; /* enum task_flag */
    int64_t start_time;
    struct allocation allocation;
    char *boot_id;  /* of the first host, when the run was sent there */
    int64_t ticket; /* the secret that lets a client attach */
    char *kill_reason;
    struct texts further_boot_ids; /* of the other hosts, in the order of their first grants */
    int64_t lease;  /* milliseconds of silence after which a host counts as dead; 0 for never */
    bool is_fenced; /* its shepherds kill it by then, so that it can safely be run again */
    struct bytes file_settings; /* part of a job_spec, once qalter has changed them; or empty */
};

enum {
    BLOCK_BYTES = 512
};

struct usage {
    double user_seconds;
    double system_seconds;
    double memory_gb_seconds;
    int64_t virtual_bytes; /* at the last sample */
    int64_t max_virtual_bytes;
    int64_t max_resident_bytes;
    int64_t minor_faults;
    int64_t major_faults;
    int64_t blocks_in;
    int64_t blocks_out;
    int64_t voluntary_switches;
    int64_t involuntary_switches;
};

/* How one step ended. */
struct step_result {
    int64_t start_time; /* 0 if it never started */
    int64_t end_time;
    int64_t exit_status; /* as a shell reports it */
    int64_t signal;
    int64_t failed; /* enum failure */
    char *reason;   /* set whenever `failed` is */
    struct usage usage;
    int64_t post_status; /* the exit status of -post; 0 if there is none */
    char *host;          /* of a further step that ran on another host than the script; else NULL */
    bool dumped_core;
};

enum run_outcome {
    RUN_ENDED,        /* the job ran, and exited or was killed */
    RUN_CANNOT_START, /* something about the job is wrong */
    RUN_HOST_FAULT,   /* something about the host is wrong; the job did not start */
    RUN_LOST,         /* the job may have run, but its shepherd left no result */
    RUN_QUEUE_FAULT,  /* a method of the queue failed; the job did not start */
    RUN_PRE_FAILED,   /* its -pre command did; the job did not start */
    RUN_SENT_BACK,    /* a method exited with EXIT_REQUEUE, or the job was migrated */
    RUN_REJECTED,     /* a method exited with EXIT_ERROR */
};

struct run_result {
    int64_t run;
    int64_t outcome; /* enum run_outcome */
    struct step_result main;
    ARRAY_OF(struct step_result) steps; /* the others */
    char *queue_error;                  /* why the queue instance must take no more jobs, or NULL */
    char *disable_reason;               /* why a hook wants the host disabled, or NULL */
    bool is_checkpointed;               /* during this run */
    bool is_cleaned;                    /* its clean_command has run */
};

extern const struct schema grant_schema;
extern const struct schema allocation_schema;
extern const struct schema run_record_schema;
extern const struct schema usage_schema;
extern const struct schema step_result_schema;
extern const struct schema run_result_schema;

int64_t allocation_slots(const struct allocation *allocation);
int64_t allocation_slots_on(const struct allocation *allocation, const char *host);
/* The index of the first grant on each of its hosts, in order. The caller clears the result. */
struct integers allocation_first_grants(const struct allocation *allocation);
/* Adds the usage of processes that ran at the same time, so peaks add up too. */
void usage_add(struct usage *total, const struct usage *more);
double usage_cpu_seconds(const struct usage *usage);
/* Bytes read from and written to disks. */
double usage_io_bytes(const struct usage *usage);
/* The result of a run whose job did not run to an end that is known. The caller clears it. */
struct run_result run_result_failed(int64_t run, enum run_outcome outcome, const char *reason);
/* "SIGKILL". */
struct label signal_name(int64_t number);

#endif
