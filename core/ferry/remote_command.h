/* The command that starts a ferry on a node, as the node's executor words it. */
#ifndef DROVER_FERRY_REMOTE_COMMAND_H
#define DROVER_FERRY_REMOTE_COMMAND_H

#include "base/error.h"
#include "wire/farm_messages.h"

/* Appends the program and its arguments. */
int remote_command_compose(const struct remote_node *node, struct texts *words,
                           struct drover_error *err);

#endif
