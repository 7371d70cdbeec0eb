/* The one way in which the state changes. */
#ifndef DROVER_MASTER_APPLY_H
#define DROVER_MASTER_APPLY_H

#include "master/state.h"
#include "wire/import_messages.h"

/* A change that has been decided. It borrows all but the allocation. */
struct change {
    enum event_type type;
    const char *actor;
    const char *reason;
    struct job *job;         /* for any change to an existing job */
    struct run *run;         /* for a change to a running task; set by EVENT_STARTED */
    struct task_range tasks; /* for a change to waiting tasks: all of them are waiting */
    int64_t holds;
    int64_t preemptions; /* EVENT_PREEMPTED: all the TASK_PREEMPTIONS that the run now has */

    const struct job_record *record; /* EVENT_SUBMITTED and EVENT_ALTERED */
    const struct bytes *script;
    const struct bytes *environment; /* with EVENT_ALTERED, NULL to keep it */
    int64_t token;
    const struct task_map *chosen_tasks; /* EVENT_SUBMITTED, if the spec has `failed_in` */

    struct allocation *allocation; /* EVENT_STARTED, which takes it over */
    const struct texts *boot_ids;  /* of its hosts, in order */
    int64_t lease;

    const struct run_result *result; /* EVENT_ENDED, EVENT_REQUEUED and EVENT_ERRED */
    struct instance *instance;       /* the EVENT_QUEUE types */
    const struct host_key *key;      /* EVENT_HOST_INVITED, _JOINED and _REVOKED */
    const char *host;                /* EVENT_HOST_DRAINED and _RESUMED */
    struct history_import *import;   /* EVENT_HISTORY_IMPORTED, which numbers its records */
    const struct texts *users;       /* EVENT_USAGE_CLEARED: whose; NULL for everyone's */
    struct setup *setup;             /* EVENT_CONFIGURED, which swaps it for the old one */
    const struct reservation_record
        *reservation; /* EVENT_RESERVATION and EVENT_MAINTENANCE types */
};

/*
 * Numbers the change as an event, makes it in memory, and adds the event, the changed rows and any
 * history to the journal. It cannot fail: whoever decides checks first. A job that loses its last
 * task is finished by a further event, but stays readable, as `finished`, until the next commit.
 */
void state_apply(struct state *state, struct change *change);

#endif
