/* Methods that are hooks. Each runs in drover-hook, with the daemons' rights, and talks back. */
#ifndef DROVER_SHEPHERD_HOOKS_H
#define DROVER_SHEPHERD_HOOKS_H

#include "shepherd/launch.h"
#include "shepherd/relay.h"

/* Gives a step that is about to start a channel, and the launch its other end. */
int hooks_connect(struct step *step, struct launch *launch, struct drover_error *err);

/* Takes a struct launch, in the child. */
_Noreturn void hooks_enter(void *argument);

void hooks_watch(struct shepherd *shepherd, struct poll_set *set);
/* Does what the running hooks ask. */
void hooks_serve(struct shepherd *shepherd);

/* Takes in the last that a step's hook said, if it had one, and closes its channel. */
void hooks_disconnect(struct shepherd *shepherd, struct step *step);

#endif
