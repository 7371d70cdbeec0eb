/* Grid Engine's protocol for job submission verifiers. Clients and drover-jsv both speak it here.
 */
#ifndef DROVER_LIBDROVER_JSV_H
#define DROVER_LIBDROVER_JSV_H

#include <drover/plugin.h>

#include "libdrover/coprocess.h"
#include "wire/client_messages.h"

/* A script. The caller fills in the first part, which is borrowed, and zeroes the rest. */
struct jsv {
    const char *path;
    const struct login *login; /* whom it runs as; NULL for the caller */
    char **environment;
    int cancel_fd;                                              /* as in a channel */
    void (*log)(enum drover_log_level level, const char *text); /* for LOG lines; optional */

    struct coprocess *process; /* while it runs */
    struct texts added_names;  /* Drover's own parameters of the job before */
};

/*
 * Puts a job before the script, which is started if need be and left running if it behaves, and
 * makes its corrections in `request->submission`. A `job` of 0 means the client's side.
 *
 * REJECT_WAIT gives DROVER_ERROR_DEFERRED. REJECT, a correction that cannot be made, and every
 * failure of the script give DROVER_ERROR_REJECTED.
 */
int jsv_verify(struct jsv *jsv, struct jsv_request *request, struct drover_error *err);
/* Tells the script to quit, and waits for that. It may be used again afterwards. */
void jsv_stop(struct jsv *jsv);

#endif
