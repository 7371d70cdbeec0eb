/* What `drover host` shares with `drover license`, whose clusters are invited as hosts are. */
#ifndef DROVER_CLI_DROVER_HOST_H
#define DROVER_CLI_DROVER_HOST_H

#include "cli/cli.h"

/* Sends an INVITE request, and prints the token that it brings. Returns the exit status. */
int print_invitation(struct drover_client *client, enum message_type type,
                     const struct host_order *order);

#endif
