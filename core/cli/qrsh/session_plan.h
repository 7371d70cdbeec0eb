/* What a session is to carry. It is settled before the job is submitted, so a mistake costs none.
 */
#ifndef DROVER_CLI_QRSH_SESSION_PLAN_H
#define DROVER_CLI_QRSH_SESSION_PLAN_H

#include "cli/qrsh/x11.h"
#include "libdrover/options.h"

struct session_plan {
    bool pty;
    bool sends_input;
    struct terminal_modes modes;
    const char *log_path; /* borrowed from the options; NULL without -log */
    int log;
    struct x11 *x11; /* NULL without -X */
};

/* Opens the log and finds the X server. The caller clears the plan, even after a failure. */
int session_plan_make(struct session_plan *plan, const struct job_options *options,
                      struct drover_error *err);
/* The part of ATTACH that follows from the plan. It borrows. */
struct attachment session_plan_attachment(const struct session_plan *plan);
void session_plan_clear(struct session_plan *plan);

#endif
