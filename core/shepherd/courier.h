/*
 * A courier serves one client that has a permit to a job's files on this host. The execd starts it
 * and hands it the client. It becomes the job's owner, and touches only what the permit names.
 */
#ifndef DROVER_SHEPHERD_COURIER_H
#define DROVER_SHEPHERD_COURIER_H

/* Serves the client that comes on HELPER_CHANNEL_FD, and exits. */
_Noreturn void courier_run(const char *root);

#endif
