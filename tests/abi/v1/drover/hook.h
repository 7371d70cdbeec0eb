/*
 * Hooks run an administrator's scripts in some language. Where the configuration says
 * "NAME:/PATH", the hook plugin NAME is given that file. It runs in drover-hook, a process of its
 * own with one thread, which is killed if a call outlasts its time; so it may block.
 *
 * A call is about one *subject*, a job or a host. The core decides which fields and actions that
 * has, and the plugin only carries values to and from its language.
 */
#ifndef DROVER_HOOK_H
#define DROVER_HOOK_H

#include <stdbool.h>
#include <stddef.h>

#include <drover/plugin.h>

struct drover_call; /* valid during the operation that it is passed to */

enum drover_datum_type {
    DROVER_NOTHING = 0,
    DROVER_BOOLEAN = 1,
    DROVER_NUMBER = 2,
    DROVER_TEXT = 3,
    DROVER_LIST = 4,   /* of texts */
    DROVER_GROUP = 5,  /* it has members of its own, as "env" does */
    DROVER_ACTION = 6, /* it can be called, with `act` */
};

/* Whoever passes one lends its strings; those from the core last until the next service is used. */
struct drover_datum {
    enum drover_datum_type type;
    double number; /* 1 or 0 for a boolean */
    const char *text;
    const char *const *items;
    size_t count;
};

enum {
    DROVER_MAX_ARGUMENTS = 2,
    DROVER_MAX_RESULTS = 2
};

/* `group` is NULL for the subject's own fields. */
struct drover_hook_services {
    uint32_t size;
    const struct drover_services *core;

    /* An unknown field is an error, but a group's unknown member is DROVER_NOTHING. */
    int (*get)(struct drover_call *call, const char *group, const char *name,
               struct drover_datum *value, struct drover_error *err);
    int (*set)(struct drover_call *call, const char *group, const char *name,
               const struct drover_datum *value, struct drover_error *err);
    /* The name of a field or member, counting from 0; NULL after the last. */
    const char *(*name_at)(struct drover_call *call, const char *group, size_t index);
    /*
     * Both arrays have their full length, and what is absent is DROVER_NOTHING. Returns 1 if the
     * action has decided the call, which should then end; otherwise 0, or -1.
     */
    int (*act)(struct drover_call *call, const char *action, const struct drover_datum *arguments,
               struct drover_datum *results, struct drover_error *err);
};

/* Every operation is required. Errors should name the file and line. */
struct drover_hook_ops {
    struct drover_plugin_head head;

    /* Compiles a script and runs its top level, within `seconds`. `services` outlives it. */
    int (*load)(const struct drover_hook_services *services, const char *path, const char *source,
                double seconds, void **script, struct drover_error *err);
    void (*unload)(void *script);
    bool (*defines)(void *script, const char *function);
    /* Calls a function with the subject, within `seconds`. */
    int (*call)(void *script, const char *function, struct drover_call *call, double seconds,
                struct drover_error *err);
};

#endif
