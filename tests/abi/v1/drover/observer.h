/*
 * Observers follow the master's events. Each event arrives once, in order, after it is durable;
 * those that a crash cuts off are not repeated. Operations run on the master's loop and must not
 * block: slow work goes through `run_later`.
 */
#ifndef DROVER_OBSERVER_H
#define DROVER_OBSERVER_H

#include <drover/plugin.h>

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
};

struct drover_observer_ops {
    struct drover_plugin_head head;
    /* Required. The event is valid during the call. */
    void (*observe)(const struct drover_observer_services *services,
                    const struct drover_record *event);
};

#endif
