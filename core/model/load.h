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

void host_add_start(struct host *host, struct fresh_start start);
void host_remove_start(struct host *host, struct fresh_start start);

/* A load value that the host has, with its adjustment. */
double host_adjusted_load(const struct host *host, size_t resource);

/* The text of a host's load value, by the resource's full name; or NULL. */
const char *host_load_text(const struct host *host, const char *name);

#endif
