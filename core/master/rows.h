/* The state as rows in the store, written and read back. The jobs' are in job_rows.h. */
#ifndef DROVER_MASTER_ROWS_H
#define DROVER_MASTER_ROWS_H

#include "master/state.h"

extern const struct schema counters_schema;

/* Each adds to the journal's open batch. */
void rows_save_run(struct state *state, const struct run *run);
void rows_save_config(struct state *state);
/* Writes what changes too often to write each time, and frees finished jobs. Precedes a commit. */
void rows_save_the_rest(struct state *state);

/* Reads the latest configuration. It stays empty if the store has none. The caller clears it. */
int rows_read_config(struct store *store, struct counters *counters, struct config *config,
                     struct drover_error *err);
/* Commits a configuration as the next revision, when no master runs. */
int rows_write_config(struct store *store, struct counters *counters, struct config *config,
                      struct drover_error *err);
/* Builds the state from an open store. NULL on failure. */
struct state *state_restore(struct store *store, struct journal *journal, struct drover_error *err);

#endif
