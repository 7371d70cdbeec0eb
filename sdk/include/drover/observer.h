/*
 * Observers follow the master's events. Each event arrives once, in order, after it is durable;
 * those that a crash cuts off are not repeated, unless the observer has `position`. Operations run
 * on the master's loop and must not block: slow work goes through `run_later`.
 */
#ifndef DROVER_OBSERVER_H
#define DROVER_OBSERVER_H

#include <drover/plugin.h>
#include <stdbool.h>

struct drover_record; /* an event; its fields are those of `drover events --json` */

struct drover_observer_services {
    uint32_t size;
    const struct drover_services *core;
    /* A field by name; a dot leads into a nested one. Absent fields give 0 and NULL. */
    int64_t (*integer)(const struct drover_record *record, const char *field);
    double (*real)(const struct drover_record *record, const char *field);
    const char *(*text)(const struct drover_record *record, const char *field);
    /* An attribute of the global configuration, valid until the operation returns; or NULL. */
    const char *(*setting)(const char *name);
    /*
     * Calls `work` on another thread, after all work queued before it. `work` owns `argument`, and
     * may use only the `core` services. Returns -1, and does nothing, if too much is waiting.
     */
    int (*run_later)(void (*work)(void *argument), void *argument);
    /* The cluster's directory, valid until the observer is unloaded. */
    const char *(*directory)(void);
};

struct drover_template_host {
    uint32_t size;
    const char *name;
    bool is_up;
    bool may_start; /* it is down and not set aside, and max_hosts leaves room for it */
    bool is_wanted; /* a waiting job would go there, if those that may start were up */
    int64_t tasks;  /* that it has, even if it is down */
};

/* A host template. All its hosts count as switched on when the master starts. */
struct drover_template {
    uint32_t size;
    const char *name;
    const struct drover_template_host *const *hosts;
    size_t host_count;
    int64_t min_hosts;
    double idle_seconds;
    double start_seconds;
    void *context; /* for what follows */
    /* The words of the site's command, ended by NULL, and valid until either is called again. */
    const char *const *(*start_command)(void *context, const char *host);
    const char *const *(*stop_command)(void *context, const char *host);
    /* A host that is off gets no job from then on, and is set aside for `pause_seconds`. */
    void (*switch_host)(void *context, const char *host, bool is_on, double pause_seconds);
};

/* A batch run on one host that failed by itself within bad_host_time, or could not start. */
struct drover_failed_run {
    uint32_t size;
    int64_t job;
    int64_t task;
    bool is_array;
    const char *name;
    const char *owner;
    const char *host;
    int64_t exit_status;
    const char *reason; /* NULL if it only exited */
};

/* A chance to judge hosts. */
struct drover_inspection {
    uint32_t size;
    double quick_seconds;     /* bad_host_time */
    int64_t failures;         /* bad_host_failures */
    int64_t hosts_in_service; /* up, and not drained */
    int64_t bad_hosts;        /* drained by an observer */
    void *context;            /* for what follows */
    /* Drains a host. Its failed runs that wait go back into the queue. */
    void (*drain)(void *context, const char *host, const char *evidence);
    /* Undoes that. A host that a person has drained stays so. */
    void (*resume)(void *context, const char *host, const char *reason);
    /* Lets the host's failed runs that wait end as they did. */
    void (*acquit)(void *context, const char *host);
};

/* A rule of the configuration's alerts, and what its measure shows now. */
struct drover_alert {
    uint32_t size;
    const char *name;
    const char *measure;
    bool is_known; /* false, with the value 0, while the master has no state to measure */
    int64_t value;
    const char *details; /* printable lines about what was counted */
    int64_t above;
    double delay_seconds;
    double repeat_seconds;
    const char *const *command;   /* its words, if any, and then NULL */
    const char *const *addresses; /* likewise */
    const char *mailer;
};

#define DROVER_OBSERVER_BUSY (-1)

struct drover_observer_ops {
    struct drover_plugin_head head;
    /* Required. The event is valid during the call. */
    void (*observe)(const struct drover_observer_services *services,
                    const struct drover_record *event);
    /* Is called for each host template, twice a second. The template is valid during the call. */
    void (*tend)(const struct drover_observer_services *services,
                 const struct drover_template *host_template);
    /*
     * Optional. Returns the number of the last event that the observer has dealt with, and the
     * master then passes it later ones from the store. It is asked at the start, after each commit
     * and after each run of events; and again in a moment if it returns DROVER_OBSERVER_BUSY.
     */
    int64_t (*position)(const struct drover_observer_services *services, int64_t newest);
    /*
     * Optional, with `position`. Gets each accounting record just before the event that made it,
     * and the same as a line of the accounting file. Both are valid during the call.
     */
    void (*account)(const struct drover_observer_services *services,
                    const struct drover_record *record, const char *line);
    /* Optional. No more events will come: the observer's own threads should wind up. */
    void (*stop)(void);
    /* Optional, and last. It may block until they have; the next master may be running already. */
    void (*finish)(void);
    /*
     * Optional, with `inspect`. Returns true if the run's host may be to blame. If the run could
     * start again, it then waits for an inspection's verdict, for a bounded time.
     */
    bool (*suspect)(const struct drover_observer_services *services,
                    const struct drover_failed_run *run);
    /* Is called ten times a second from a failed run on, until it returns false. */
    bool (*inspect)(const struct drover_observer_services *services,
                    const struct drover_inspection *inspection);
    /* Optional. Is called for each rule once a second. `setting` gives NULL meanwhile. */
    void (*alert)(const struct drover_observer_services *services, const struct drover_alert *rule);
};

#endif
