/* The cluster that a workload is replayed on. */
#ifndef DROVER_SIMULATOR_SITE_H
#define DROVER_SIMULATOR_SITE_H

#include "libdrover/client.h"
#include "model/config.h"

/* It starts zeroed. */
struct site {
    struct config config;
    struct host_rows hosts; /* what a running cluster says of its hosts, if one was asked */
};

/* Each fills in the configuration. */
void site_make(struct site *site, int64_t slots);
/* In the files, "localhost" is the host of the cluster at `root`, if there is one. */
int site_read(struct site *site, const char *path, const char *root, struct drover_error *err);
int site_ask_config(struct site *site, struct drover_client *client, struct drover_error *err);

/* Fills in the hosts. */
int site_ask_hosts(struct site *site, struct drover_client *client, struct drover_error *err);

/* NULL if there is none of that name, with an error that lists them. */
const struct policy_preset *preset_find(const char *name, struct drover_error *err);
/* Puts a preset in place of the plugins of any preset, and with `alone` of all others too. */
int site_use_preset(struct site *site, const struct policy_preset *preset, bool alone,
                    struct drover_error *err);
/*
 * Adds a policy: a plugin's name, its FILE.so, or a file of formulas whose ending names their
 * language. For a FILE.so, it puts that directory first in the process's DROVER_PLUGIN_PATH.
 */
int site_add_policy(struct site *site, const char *policy, struct drover_error *err);

void site_clear(struct site *site);

#endif
