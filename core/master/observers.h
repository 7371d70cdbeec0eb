/* Observer plugins, and the services that they get. A process has one set of them. */
#ifndef DROVER_MASTER_OBSERVERS_H
#define DROVER_MASTER_OBSERVERS_H

#include <uv.h>

#include "master/journal.h"
#include "model/cluster.h"

struct observers;

/* Loads those that the configuration names. NULL on failure. */
struct observers *observers_load(uv_loop_t *loop, const struct cluster *cluster,
                                 struct drover_error *err);
/* Call it once the loop has run out. Accepts NULL. */
void observers_unload(struct observers *observers);
void observers_notify(struct observers *observers, const struct cluster *cluster,
                      const struct events *events);

#endif
