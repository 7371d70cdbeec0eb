/* A run's temporary directory, its $TMPDIR. */
#ifndef DROVER_SHEPHERD_SCRATCH_H
#define DROVER_SHEPHERD_SCRATCH_H

#include "base/error.h"
#include "wire/host_messages.h"

/*
 * A directory that a run left untouched, kept under another name for its owner's next run. Making
 * and removing one costs a disk block, and so as much as all the rest of a short job.
 */
struct spare {
    char *path; /* NULL if there is none */
    int64_t uid;
    int64_t gid;
};

/* Makes JOB.TASK.QUEUE in the queue's tmpdir. The caller frees the path. NULL on failure. */
char *scratch_create(const char *root, const struct start *start, struct spare *spare,
                     struct drover_error *err);
/* Makes an untouched directory in the cluster's own tmp the spare, and removes any other. */
void scratch_release(const char *path, const struct start *start, struct spare *spare);
/* Removes it. What the job left inside is removed with its owner's rights only. */
void scratch_remove(const char *path, const struct login *owner);
/* Removes the spare, if there is one. */
void scratch_discard(struct spare *spare);

#endif
