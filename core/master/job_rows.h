/* The rows that the store has for each live job: what was submitted, its tasks, and its token. */
#ifndef DROVER_MASTER_JOB_ROWS_H
#define DROVER_MASTER_JOB_ROWS_H

#include "master/state.h"

enum {
    JOB_ROW_BLOBS = 2
};

/* Each adds to the journal's open batch. */
void job_rows_save_record(struct state *state, const struct job *job,
                          const struct job_record *record);
/* For a job that has finished, this deletes its record and tasks, and frees it. */
void job_rows_save_tasks(struct state *state, struct job *job);
/* Also has the state remember it, and forget a few that have expired. */
void job_rows_save_token(struct state *state, int64_t value, int64_t job);

/* The blobs that a stored row of TABLE_JOBS holds. Some may be none. */
int job_rows_read_blobs(const void *data, size_t size, struct digest blobs[JOB_ROW_BLOBS],
                        struct drover_error *err);
/* Adds them all to a state that has its cluster, and no job yet. */
int job_rows_restore(struct state *state, struct store *store, struct drover_error *err);

#endif
