/* qrsh's end of a session with a shepherd. */
#ifndef DROVER_CLI_SESSION_H
#define DROVER_CLI_SESSION_H

#include "cli/cli.h"

/* The size of this process's terminal; zero if it has none. */
struct window session_window(void);
/*
 * Carries streams, signals and window sizes until the step ends, and returns its exit status.
 * `signals` comes from catch_interruptions. Closes the channel.
 */
int session_run(struct channel *channel, int signals, bool pty, bool send_input);

#endif
