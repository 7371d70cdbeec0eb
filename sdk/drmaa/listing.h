/* Asking the master about jobs. */
#ifndef DROVER_DRMAA_LISTING_H
#define DROVER_DRMAA_LISTING_H

#include "drmaa/session.h"

/* Appends the rows of one or more jobs, for the caller to clear. Returns a DRMAA code. */
int listing_of_jobs(struct drmaa_session *session, const struct integers *jobs,
                    struct task_rows *rows, struct diagnosis out);

#endif
