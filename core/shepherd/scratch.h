/* A run's temporary directory, its $TMPDIR. */
#ifndef DROVER_SHEPHERD_SCRATCH_H
#define DROVER_SHEPHERD_SCRATCH_H

#include "base/error.h"
#include "wire/host_messages.h"

/* Makes JOB.TASK.QUEUE in the queue's tmpdir. The caller frees the path. NULL on failure. */
char *scratch_create(const char *root, const struct start *start, struct drover_error *err);
/* Removes it. What the job left inside is removed with its owner's rights only. */
void scratch_remove(const char *path, const struct login *owner);

#endif
