/* Loads plugins through libltdl, which has no locks: use this from one thread only. */
#ifndef DROVER_LOADER_LOADER_H
#define DROVER_LOADER_LOADER_H

#include <drover/broker.h>
#include <drover/executor.h>
#include <drover/hook.h>
#include <drover/observer.h>
#include <drover/policy.h>
#include <drover/sensor.h>
#include <drover/store.h>

#include "base/error.h"
#include "base/text.h"
#include "wire/plugin_messages.h"

struct plugin {
    void *library;
    struct plugin_row row; /* what `drover plugins` shows of it */
    /* A copy of the plugin's table. Operations that it is too old to have are NULL. */
    union {
        struct drover_plugin_head head;
        struct drover_policy_ops policy;
        struct drover_sensor_ops sensor;
        struct drover_executor_ops executor;
        struct drover_store_ops store;
        struct drover_observer_ops observer;
        struct drover_hook_ops hook;
        struct drover_broker_ops broker;
    } ops;
};

/* The services that plugins of every kind get. */
extern const struct drover_services core_services;

/*
 * Loads NAME.so from the first directory that has it: those in $DROVER_PLUGIN_PATH, then the
 * installed one. Returns NULL on failure, with the real cause. On success `err` is left fit for an
 * operation of the plugin that fails without setting it.
 */
struct plugin *plugin_load(const char *name, enum drover_plugin_kind kind,
                           struct drover_error *err);
/* The same without trying the file in a child first, for a process that is there to be lost. */
struct plugin *plugin_load_unrehearsed(const char *name, enum drover_plugin_kind kind,
                                       struct drover_error *err);
/* Optional, before several are loaded: lets one child try them all, since forking is dear. */
void plugins_prepare(const struct texts *names);
/* Loads a plugin of any kind from an absolute path. */
struct plugin *plugin_load_file(const char *path, struct drover_error *err);
/* Accepts NULL. */
void plugin_unload(struct plugin *plugin);

/* Logs that a daemon goes on without a plugin, and adds a row that says why. */
void plugin_leave_out(struct plugin_rows *rows, const char *name, enum drover_plugin_kind kind,
                      const struct drover_error *cause);

/* The plugins of this process. The rows are borrowed; the caller clears only the array. */
struct plugin_rows plugins_loaded(void);

#endif
