/* What the master and shepherds ask of drover-hook, and what it answers. */
#ifndef DROVER_WIRE_HOOK_MESSAGES_H
#define DROVER_WIRE_HOOK_MESSAGES_H

#include "wire/host_messages.h"

/* One call. What its function does not concern is empty. */
struct hook_request {
    char *script; /* PLUGIN:/PATH */
    char *function;
    double seconds;
    char *host;

    struct job_record job;
    struct hook_resources resources;
    struct bytes environment; /* packed */
    bool altering;
    bool hold;

    int64_t task;
    char *queue;
    char *pe;
    int64_t slots;
    char *tmpdir;
    bool restarted;
    int64_t pid;
    struct login login;
    struct texts command;
    struct step_result result; /* once the job has run */
};

enum hook_verdict {
    HOOK_PASSED,
    HOOK_BROKE, /* the script had an error */
    HOOK_REJECTED,
    HOOK_REQUEUED,
    HOOK_FAILED,
};

struct hook_answer {
    int64_t verdict; /* enum hook_verdict */
    char *reason;
    char *disable_reason;   /* set if the host is to be disabled */
    struct texts messages;  /* for the user */
    struct texts variables; /* NAME=VALUE to set, and NAME to remove */
    struct texts command;   /* from a starter; empty to leave it */
    bool sets_priority;     /* even if to what it was */
    bool has_spec;
    struct job_spec spec;
    bool hold;
};

extern const struct schema hook_request_schema, hook_answer_schema;

/* Reads requests by a cluster's resources, and spells them by their full names. */
void hook_items_read(struct hook_items *items, const struct resources *resources,
                     struct settings *requests);

/* Makes the changes of a hook_answer's `variables`. */
void hook_variables_apply(const struct texts *variables, struct texts *environment);

#endif
