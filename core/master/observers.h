/* Observer plugins, and the services that they get. A process has one set of them. */
#ifndef DROVER_MASTER_OBSERVERS_H
#define DROVER_MASTER_OBSERVERS_H

#include "master/journal.h"
#include "model/cluster.h"
#include "wire/plugin_messages.h"
#include <drover/observer.h>

struct observers;

struct plugins {
    ARRAY_MEMBERS(struct plugin *);
};

/* Loads those that the configuration names. One that fails is logged and left out. */
struct observers *observers_load(const struct cluster *cluster, const char *root);
/* Loads any more that a configuration names. They are told of events once it is in force. */
int observers_provide(struct observers *observers, const struct cluster *cluster,
                      struct drover_error *err);

/* Appends a borrowed row for each that is named but not loaded. */
void observers_list_left_out(const struct observers *observers, const struct cluster *cluster,
                             struct plugin_rows *rows);

/* Those that are loaded and named. The caller clears only the array. */
struct plugins observers_wanted(const struct observers *observers, const struct cluster *cluster);
/* What to hand to their operations, for as long as `cluster` is in force. */
const struct drover_observer_services *observers_services(struct observers *observers,
                                                          const struct cluster *cluster);

/* Waits until their slow work is done. Accepts NULL. */
void observers_unload(struct observers *observers);
/* Passes newly durable events to those that keep no position; see feeds.h for the others. */
void observers_notify(struct observers *observers, const struct cluster *cluster,
                      const struct events *events);

/* The first of those that are loaded and named whose table has the operation there; or NULL. */
const struct drover_observer_ops *observers_find(const struct observers *observers,
                                                 const struct cluster *cluster, size_t offset);

#endif
