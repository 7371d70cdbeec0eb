/* Hosts' load values, and what is added to them for jobs that have only just started. */
#ifndef DROVER_MODEL_LOAD_H
#define DROVER_MODEL_LOAD_H

#include "model/cluster.h"

/*
 * Replaces all that a host has reported, for itself and for the cluster. Returns whether any fixed
 * value has changed. Values that make no sense for their resources are left out, and named in
 * `faults` unless that is NULL.
 */
bool host_set_load(struct host *host, const struct load_values *values, int64_t now,
                   struct texts *faults);

/* Whether changes could turn one report into the other. If so, they are appended. */
bool load_values_compare(const struct load_values *old, const struct load_values *values,
                         struct load_changes *changes);
/* Whether they all have their places in the host's last report. */
bool host_knows_changes(const struct host *host, const struct load_changes *changes);
/*
 * Makes such changes to that report. Returns false if it then has to be given to host_set_load.
 * Otherwise that has had its effect: no fixed value has changed, and the faults are as they were.
 */
bool host_change_load(struct host *host, const struct load_changes *changes, int64_t now);

void host_add_start(struct host *host, struct fresh_start start);
void host_remove_start(struct host *host, struct fresh_start start);

/* A load value that the host has, with its adjustment. */
double host_adjusted_load(const struct host *host, size_t resource);

/* The text of a host's load value, by the resource's full name; or NULL. */
const char *host_load_text(const struct host *host, const char *name);

#endif
