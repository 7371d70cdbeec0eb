/* qrsh's end of a session with a shepherd. */
#ifndef DROVER_CLI_QRSH_SESSION_H
#define DROVER_CLI_QRSH_SESSION_H

#include "cli/cli.h"
#include "cli/qrsh/session_plan.h"

/*
 * Carries streams, signals, window sizes and X11 until the step ends, and returns its exit status.
 * `signals` comes from catch_interruptions. Closes the channel.
 */
int session_run(struct channel *channel, int signals, const struct session_plan *plan);

#endif
