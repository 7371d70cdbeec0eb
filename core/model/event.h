/* Events: every change to the cluster's state, numbered in the order that it happened. */
#ifndef DROVER_MODEL_EVENT_H
#define DROVER_MODEL_EVENT_H

#include "model/job_summary.h"

/* These values are stored, and so are fixed. */
enum event_type {
    EVENT_NONE, /* never stored; sent to a follower, it marks how far that has got */
    EVENT_SUBMITTED,
    EVENT_ALTERED,
    EVENT_HELD,
    EVENT_RELEASED,
    EVENT_STARTED,
    EVENT_SUSPENDED,
    EVENT_RESUMED,
    EVENT_KILLING,   /* a running task is to be killed, and will then end */
    EVENT_REQUEUING, /* a running task is to be killed, and will then wait again */
    EVENT_ENDED,     /* a run ended, and with it the task */
    EVENT_REQUEUED,  /* a run ended, and the task waits again */
    EVENT_ERRED,     /* a run ended, and the task waits in the error state */
    EVENT_CLEARED,   /* tasks left the error state */
    EVENT_DELETED,   /* waiting tasks were removed */
    EVENT_FINISHED,  /* the job has no task left */
    EVENT_QUEUE_DISABLED,
    EVENT_QUEUE_ENABLED,
    EVENT_QUEUE_SUSPENDED,
    EVENT_QUEUE_RESUMED,
    EVENT_CONFIGURED,
    EVENT_QUEUE_ERRED, /* a prolog or epilog failed there */
    EVENT_QUEUE_CLEARED,
    EVENT_UNMEETABLE, /* the -depend of waiting tasks can never be met */
    EVENT_PREEMPTED,  /* a queue's rules suspend a running task, or now do so for another cause */
    EVENT_READMITTED, /* they no longer do */
    EVENT_EVICTING,   /* as EVENT_REQUEUING, in place of EVENT_PREEMPTED */
    EVENT_RESERVATION_GRANTED,
    EVENT_RESERVATION_BEGUN,
    EVENT_RESERVATION_CLOSING, /* it is over or deleted, and its jobs are to go */
    EVENT_RESERVATION_ENDED,
    EVENT_MAINTENANCE_ADDED,
    EVENT_MAINTENANCE_BEGUN,
    EVENT_MAINTENANCE_ENDED,
    EVENT_USAGE_CLEARED,
    EVENT_CHECKPOINTED, /* a task has its first checkpoint */
    EVENT_HOST_INVITED,
    EVENT_HOST_JOINED,
    EVENT_HOST_REVOKED,
    EVENT_HISTORY_IMPORTED,
    EVENT_HOST_DRAINED,
    EVENT_HOST_RESUMED,
};

struct event {
    int64_t seq;
    int64_t time;
    int64_t type; /* enum event_type */
    int64_t job;
    char *name;
    char *owner;
    bool array;
    struct task_range tasks;
    char *actor; /* who asked for it */
    char *queue;
    char *host;
    int64_t holds;             /* enum task_flag: those set or released */
    char *reason;              /* for people to read */
    struct step_result result; /* of the run that ended */
    char *mail_to;             /* if the owner asked for mail about this: addresses and commas */
    int64_t reservation;       /* or maintenance window */
    int64_t drmaa_session;
    char *group;
    char *project;
    char *department;
    char *account;
    int64_t priority;
    int64_t submit_time;
    struct job_summary summary; /* of an array that has finished, or a job that asks for mail */
    int64_t history_before;     /* the accounting records that it made follow this one */
    int64_t history_count;
    int64_t failed_in; /* of a submission: see job_spec */
};

extern const struct schema event_schema;
extern const char *const event_type_names[];

/* Whether a job that was submitted with `-m WHEN` wants mail about the event. */
bool event_deserves_mail(const struct event *event, const char *when);

#endif
