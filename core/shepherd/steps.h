/* Starting the steps of a run, and noting how they end. */
#ifndef DROVER_SHEPHERD_STEPS_H
#define DROVER_SHEPHERD_STEPS_H

#include <sys/resource.h>

#include "shepherd/relay.h"
#include "shepherd/shepherd.h"

int steps_start_batch(struct shepherd *shepherd, struct drover_error *err);
/* Answers a qrsh on `client`, which this owns: starts its job's main step, or a further one. */
void steps_attach(struct shepherd *shepherd, const struct attachment *attachment, int client);
/* Takes note of any child's end. That of the main step makes the run end. */
void steps_reaped(struct shepherd *shepherd, pid_t pid, int status, const struct rusage *usage);

/* Adds what the steps' relays wait for. */
void steps_watch(const struct shepherd *shepherd, struct poll_set *set);
/* Moves what the relays can. Returns whether any is still open. */
bool steps_pump(struct shepherd *shepherd);

#endif
