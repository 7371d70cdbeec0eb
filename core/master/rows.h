/* The state as rows in the store: writing each part, and reading it all back. */
#ifndef DROVER_MASTER_ROWS_H
#define DROVER_MASTER_ROWS_H

#include "master/state.h"

enum {
    ROWS_BLOBS_OF_JOB = 2
};

extern const struct schema counters_schema;

/* Each adds to the journal's open batch. */
void rows_save_job(struct state *state, const struct job *job, const struct job_record *record);
void rows_save_run(struct state *state, const struct run *run);
void rows_save_config(struct state *state);
/* Also has the state remember it, and forget a few that have expired. */
void rows_save_token(struct state *state, int64_t value, int64_t job);
/* Writes what changes too often to write each time, and frees finished jobs. Precedes a commit. */
void rows_save_the_rest(struct state *state);

/* Reads the latest configuration. It stays empty if the store has none. The caller clears it. */
int rows_read_config(struct store *store, struct counters *counters, struct config *config,
                     struct drover_error *err);
/* Commits a configuration as the next revision, when no master runs. */
int rows_write_config(struct store *store, struct counters *counters, struct config *config,
                      struct drover_error *err);
/* The blobs that a stored row of TABLE_JOBS holds. Some may be none. */
int rows_read_blobs_of_job(const void *data, size_t size, struct digest blobs[ROWS_BLOBS_OF_JOB],
                           struct drover_error *err);
/* Builds the state from an open store. NULL on failure. */
struct state *state_restore(struct store *store, struct journal *journal, struct drover_error *err);

#endif
