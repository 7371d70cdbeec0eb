/* How a daemon tells `drover start` that it serves. */
#ifndef DROVER_WIRE_READINESS_H
#define DROVER_WIRE_READINESS_H

/*
 * It is given a pipe with this option. It writes there why it cannot start, or else DAEMON_READY.
 */
#define DAEMON_READY_OPTION "--ready-fd"
#define DAEMON_READY "\n"

/* How drover-ferry starts the execd on a node, with their socket at HELPER_CHANNEL_FD. */
#define FERRIED_OPTION "--ferried"

#endif
