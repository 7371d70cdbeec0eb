/* Starting the steps of a run, and noting how they end. */
#ifndef DROVER_SHEPHERD_STEPS_H
#define DROVER_SHEPHERD_STEPS_H

#include <sys/resource.h>

#include "shepherd/relay.h"
#include "shepherd/shepherd.h"

/* If one of these three cannot start, its result says why, as if it had ended. */
void steps_start_main(struct shepherd *shepherd);
void steps_start_procedure(struct shepherd *shepherd, struct step *step,
                           const struct procedure *procedure);
/* `enter` takes a struct launch, and does not return. */
void steps_start_helper(struct shepherd *shepherd, struct step *step, void (*enter)(void *launch));

/* Takes a qrsh on `client`, which this owns: for its job's main step, or to start a further one. */
void steps_attach(struct shepherd *shepherd, const struct attachment *attachment, int client);
/* Takes note of any child's end. */
void steps_reaped(struct shepherd *shepherd, pid_t pid, int status, const struct rusage *usage);

/* Adds what the steps' relays wait for. */
void steps_watch(const struct shepherd *shepherd, struct poll_set *set);
/* Moves what the relays can. Returns whether any is still open. */
bool steps_pump(struct shepherd *shepherd);

#endif
