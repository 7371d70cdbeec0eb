/* One call of a hook: what was asked, what has been decided, and the services that get at both. */
#ifndef DROVER_HOOK_CALL_H
#define DROVER_HOOK_CALL_H

#include <drover/hook.h>

#include "wire/channel.h"
#include "wire/hook_messages.h"

/* Which functions a field or an action is for. */
enum occasion {
    AT_SUBMIT = 1 << 0,
    AT_PROLOG = 1 << 1, /* and start_proc_args */
    AT_STARTER = 1 << 2,
    AT_CONTROL = 1 << 3, /* terminate, suspend and resume */
    AT_EPILOG = 1 << 4,  /* and stop_proc_args */
    AT_HOST = 1 << 5,    /* host_up and host_down */
    AT_SENSE = 1 << 6,
};

enum {
    AT_START = AT_PROLOG | AT_STARTER,
    AT_RUN = AT_START | AT_CONTROL | AT_EPILOG,
    AT_JOB = AT_SUBMIT | AT_RUN,
    AT_ANY = AT_JOB | AT_HOST | AT_SENSE
};

struct drover_call {
    struct hook_request *request; /* changed as the hook goes */
    struct hook_answer answer;
    enum occasion occasion;
    struct channel *shepherd; /* NULL in a trial, which only says what it would do */
    bool is_trial;
    bool is_killed; /* in a trial: the imagined job has had SIGKILL */
    int64_t deadline;

    bool has_environment; /* it is unpacked only if it is looked at */
    struct texts environment;
    struct settings readings; /* a sensor's, for the host and for the cluster */
    struct settings global_readings;
    char *lent; /* the last text that was made for the plugin */
};

extern const struct drover_hook_services hook_services;

/* 0 for a name that is no hook's. */
enum occasion occasion_of(const char *function);
/* Their names, for a message. The caller frees the result. */
char *hook_function_names(void) NEVER_NULL;

/* It borrows the request. */
struct drover_call call_create(struct hook_request *request);
void call_clear(struct drover_call *call);

/* Takes over a text, and keeps it until the next one. */
const char *call_lend(struct drover_call *call, char *text);

/* A number, truth value or text as text. NULL, with an error, for anything else. */
char *datum_to_text(const struct drover_datum *value, struct drover_error *err);

#endif
