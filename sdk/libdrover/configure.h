/* Reading and changing the cluster's configuration. */
#ifndef DROVER_LIBDROVER_CONFIGURE_H
#define DROVER_LIBDROVER_CONFIGURE_H

#include "libdrover/client.h"

/* Reads the configuration that is in force. The caller clears it. */
int client_get_config(struct drover_client *client, struct config *config,
                      struct drover_error *err);

/* Changes `change->config`, which arrives as it is in force, and says how in its `summary`. */
typedef int config_editor(struct config_change *change, void *context, struct drover_error *err);

/*
 * Reads the configuration, lets `edit` change it, and puts it in force whole or not at all. If
 * someone else gets in between, `edit` is called again on what they left.
 */
int client_edit_config(struct drover_client *client, enum config_source source, config_editor *edit,
                       void *context, struct drover_error *err);

#endif
