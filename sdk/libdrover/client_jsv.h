/* The verifiers that -jsv names. They run as the submitter, before the job is sent. */
#ifndef DROVER_LIBDROVER_CLIENT_JSV_H
#define DROVER_LIBDROVER_CLIENT_JSV_H

#include "libdrover/options.h"

/*
 * Puts the job before each of `options->verifiers`, the last first, as Grid Engine does. Each sees
 * the corrections so far. `command` is their parameter CLIENT. Fails as jsv_verify does.
 */
int client_jsv_run(const char *root, const char *command, struct job_options *options,
                   struct drover_error *err);

#endif
