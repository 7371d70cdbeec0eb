#include "master/job_rows.h"

#include <string.h>

#include "base/clock.h"
#include "master/retries.h"
#include "wire/codec.h"

enum {
    TOKENS_EXPIRED_AT_ONCE = 4
};

#define RECORD struct job_row
SCHEMA(job_row, REQUIRED(1, record), REQUIRED(2, script), REQUIRED(3, environment));
#undef RECORD

#define RECORD struct tasks_row
SCHEMA(tasks_row, NESTED(1, waiting, task_map_schema), LIST(2, errors, task_error_schema),
       LIST(3, retries, retry_schema), NESTED(80, summary, job_summary_schema));
#undef RECORD

#define RECORD struct token_row
SCHEMA(token_row, FIELD(1, value));
#undef RECORD

/* Rows that are being written borrow their contents. */

void job_rows_save_record(struct state *state, const struct job *job,
                          const struct job_record *record)
{
    struct digest script = job->script;
    struct digest environment = job->environment;
    struct job_row row = { .record = codec_encode_bytes(&job_record_schema, record),
                           .script = { (char *)script.bytes, sizeof script },
                           .environment = { (char *)environment.bytes, sizeof environment } };
    journal_put_row(state->journal, TABLE_JOBS, job->sched.id, &job_row_schema, &row);
    bytes_clear(&row.record);
}

void job_rows_save_tasks(struct state *state, struct job *job)
{
    if (job->finished) {
        journal_delete_row(state->journal, TABLE_JOBS, job->sched.id);
        journal_delete_row(state->journal, TABLE_TASKS, job->sched.id);
        state_free_job(state, job);
        return;
    }
    const struct job_extras *extras = job_extras(job);
    struct tasks_row row = { *job->waiting, extras->errors, extras->retries, extras->summary };
    journal_put_row(state->journal, TABLE_TASKS, job->sched.id, &tasks_row_schema, &row);
    job->unsaved = false;
}

void job_rows_save_token(struct state *state, int64_t value, int64_t job)
{
    journal_put_row(state->journal, TABLE_TOKENS, job, &token_row_schema,
                    &(struct token_row){ value });
    int64_t now = clock_monotonic();
    tokens_add(&state->tokens, value, job, now);
    for (int i = 0; i < TOKENS_EXPIRED_AT_ONCE; i++) {
        int64_t expired = tokens_expire_one(&state->tokens, now);
        if (expired)
            journal_delete_row(state->journal, TABLE_TOKENS, expired);
    }
}

bool job_row_get_blobs(const struct job_row *row, struct digest blobs[JOB_ROW_BLOBS])
{
    if (row->script.size != DROVER_DIGEST_SIZE || row->environment.size != DROVER_DIGEST_SIZE)
        return false;
    memcpy(&blobs[0], row->script.data, sizeof *blobs);
    memcpy(&blobs[1], row->environment.data, sizeof *blobs);
    return true;
}

int job_rows_read_blobs(const void *data, size_t size, struct digest blobs[JOB_ROW_BLOBS],
                        struct drover_error *err)
{
    struct job_row row;
    if (codec_decode_stored(&job_row_schema, data, size, &row, err) < 0)
        return -1;
    bool whole = job_row_get_blobs(&row, blobs);
    record_clear(&job_row_schema, &row);
    return whole ? 0 : FAIL(err, "the store is damaged: a job is incomplete");
}
