/* Where a batch job works, reads and writes. */
#ifndef DROVER_SHEPHERD_STREAMS_H
#define DROVER_SHEPHERD_STREAMS_H

#include "wire/host_messages.h"

const char *streams_directory(const struct start *start) NEVER_NULL;
/* A path with its variables replaced, taken from the job's directory. The caller frees it. */
char *streams_resolve(const struct start *start, const char *path) NEVER_NULL;
/*
 * The absolute path of stream 0, 1 or 2. It looks whether the user named a directory, so call it
 * with the user's rights. The caller frees the result.
 */
char *streams_path(const struct start *start, int stream) NEVER_NULL;
/* Opens an output file. Unless it `may_wait`, a FIFO that nobody reads fails. As open(2). */
int streams_open_output(const char *path, bool may_wait);

/* "7", or "7[3]" for an element of an array. The caller frees it. */
char *streams_pbs_id(const struct start *start) NEVER_NULL;

#endif
