/* Keeps a script loaded, follows its file, and calls it. */
#ifndef DROVER_HOOK_RUNNER_H
#define DROVER_HOOK_RUNNER_H

#include "hook/call.h"

/* It starts zeroed. */
struct runner {
    char *name; /* PLUGIN:/PATH */
    struct plugin *plugin;
    struct drover_script *file;
    void *script;
};

/* Fills in the call's answer, whatever happens. An error is logged, except in a trial. */
void runner_call(struct runner *runner, struct drover_call *call);
void runner_clear(struct runner *runner);

#endif
