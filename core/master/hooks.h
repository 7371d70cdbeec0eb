/* The master's hooks: submit, host_up and host_down. */
#ifndef DROVER_MASTER_HOOKS_H
#define DROVER_MASTER_HOOKS_H

#include "master/hook_worker.h"
#include "master/session.h"

/* One job's way past the submit hook. It starts zeroed, and does not move. */
struct hook_check {
    struct session *session;
    struct hook_call *call; /* while it is open */
    bool is_answered;
    bool is_applied;
    struct hook_answer answer;
    int64_t granted_priority; /* what the hook raised the priority to, which needs no operator */
};

/* What the hook is shown, and may change. */
struct hooked_job {
    struct job_spec *spec;
    struct bytes *environment;
    int64_t *holds;               /* NULL in an alteration */
    const struct job_record *old; /* NULL for a new job */
};

/* A slice of a request. REQUEST_DONE means that there is no hook, or that it has passed the job. */
int hooks_check_job(struct hook_check *check, struct session *session, const struct hooked_job *job,
                    struct drover_error *err);
void hook_check_clear(struct hook_check *check);

/* Has host_up or host_down called, if there is a host_hook. */
void hooks_tell_of_host(struct master *master, const char *host, bool is_up);

/* Disables every queue on a host, at a hook's word. */
void hooks_disable_host(struct state *state, const char *host, const char *reason);

/* Call it after closing the sessions. */
void hooks_stop(struct master *master);

#endif
