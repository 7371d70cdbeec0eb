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
};

#endif
