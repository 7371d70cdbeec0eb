/* The rows that the store has for each live job: what was submitted, its tasks, and its token. */
#ifndef DROVER_MASTER_JOB_ROWS_H
#define DROVER_MASTER_JOB_ROWS_H

#include "master/state.h"

enum {
    JOB_ROW_BLOBS = 2
};

struct job_row {
    struct bytes record; /* a job_record */
    struct bytes script;
    struct bytes environment;
};

struct tasks_row {
    struct task_map waiting;
    struct task_errors errors;
    struct retries retries;
    struct job_summary summary;
};

struct token_row {
    int64_t value;
};

extern const struct schema job_row_schema;
extern const struct schema tasks_row_schema;
extern const struct schema token_row_schema;

/* Each adds to the journal's open batch. */
void job_rows_save_record(struct state *state, const struct job *job,
                          const struct job_record *record);
/* For a job that has finished, this deletes its record and tasks, and frees it. */
void job_rows_save_tasks(struct state *state, struct job *job);
/* Also has the state remember it, and forget a few that have expired. */
void job_rows_save_token(struct state *state, int64_t value, int64_t job);

/* Gives the script's digest and the environment's, which may be none. False if it lacks one. */
bool job_row_get_blobs(const struct job_row *row, struct digest blobs[JOB_ROW_BLOBS]);
/* The same, from a row as it is stored. */
int job_rows_read_blobs(const void *data, size_t size, struct digest blobs[JOB_ROW_BLOBS],
                        struct drover_error *err);

#endif
