#include "master/job_rows.h"

#include <string.h>

#include "base/clock.h"
#include "master/conveyor.h"
#include "master/dependencies.h"
#include "master/lookalikes.h"
#include "master/retries.h"
#include "wire/codec.h"

enum {
    TOKENS_EXPIRED_AT_ONCE = 4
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

static bool take_blobs(const struct job_row *row, struct digest blobs[JOB_ROW_BLOBS])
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
    bool whole = take_blobs(&row, blobs);
    record_clear(&job_row_schema, &row);
    return whole ? 0 : FAIL(err, "the store is damaged: a job is incomplete");
}

/*
 * Restoring takes two threads. The reader has the store, the shelf and the tokens. The caller's
 * has the rest of the state, and allocates all that grows with the jobs, because the C library
 * gives freed memory only to the thread that it came from.
 */

struct passed_row {
    enum table table;
    int64_t id;
    char data[]; /* a drafted_job, or a tasks_row as it is stored */
};

struct drafted_job {
    struct job_heading heading;
    struct digest blobs[JOB_ROW_BLOBS];
    char dossier[];
};

struct restoration {
    struct state *state;
    struct {
        struct store *store;
        struct conveyor *conveyor;
        int status;
        struct drover_error error;
    } reader;
    struct lookalikes lookalikes;
    int status;
    struct drover_error error;
};

static void *pass_row(struct restoration *work, enum table table, int64_t id, size_t size)
{
    struct passed_row *row = conveyor_add(work->reader.conveyor, sizeof *row + size);
    row->table = table;
    row->id = id;
    return row->data;
}

static int read_job(void *context, int64_t id, void *stored, struct drover_error *err)
{
    struct restoration *work = context;
    struct shelf *shelf = &work->state->shelf;
    const struct job_row *row = stored;
    struct drafted_job job;
    const struct buffer *draft =
        take_blobs(row, job.blobs) ? dossier_draft(shelf, &row->record, &job.heading) : NULL;
    if (!draft)
        return FAIL(err, "the job is malformed or incomplete");
    if (job.heading.id != id) {
        dossier_destroy(shelf, dossier_from_draft(draft->data, draft->size));
        return FAIL(err, "the job is malformed or incomplete");
    }
    struct drafted_job *sent = pass_row(work, TABLE_JOBS, id, sizeof job + draft->size);
    *sent = job;
    memcpy(sent->dossier, draft->data, draft->size);
    return 0;
}

static int read_tasks(void *work, int64_t id, const void *data, size_t size,
                      struct drover_error *err)
{
    (void)err;
    void *sent = pass_row(work, TABLE_TASKS, id, size);
    if (size)
        memcpy(sent, data, size);
    return 0;
}

static int read_token(void *state, int64_t job, void *stored, struct drover_error *err)
{
    (void)err;
    tokens_add(&((struct state *)state)->tokens, ((struct token_row *)stored)->value, job,
               clock_monotonic());
    return 0;
}

static void read_tables(void *context, struct conveyor *conveyor)
{
    struct restoration *work = context;
    struct store *store = work->reader.store;
    struct drover_error *err = &work->reader.error;
    work->reader.conveyor = conveyor;
    if (store_read_rows(store, TABLE_JOBS, 0, &job_row_schema, read_job, work, err) < 0 ||
        store_read_raw_rows(store, TABLE_TASKS, read_tasks, work, err) < 0 ||
        store_read_rows(store, TABLE_TOKENS, 0, &token_row_schema, read_token, work->state, err) <
            0)
        work->reader.status = -1;
}

static void restore_job(struct restoration *work, const struct drafted_job *drafted, size_t size)
{
    struct dossier *dossier = dossier_from_draft(drafted->dossier, size - sizeof *drafted);
    struct job *job = state_restore_job(work->state, dossier, &drafted->heading, &work->lookalikes);
    job->script = drafted->blobs[0];
    job->environment = drafted->blobs[1];
}

static int restore_tasks(void *state, int64_t id, void *stored, struct drover_error *err)
{
    struct tasks_row *row = stored;
    struct job *job = state_find_job(state, id);
    if (!job || row->waiting.step < 1)
        return FAIL(err, "the tasks belong to no job");
    job_set_waiting(job, row->waiting);
    if (row->errors.count)
        job_make_extras(job)->errors = row->errors;
    else
        ARRAY_CLEAR(&row->errors);
    retries_restore(state, job, &row->retries);
    if (row->summary.start_time || row->summary.failed || row->summary.deleted)
        record_copy(&job_summary_schema, &job_make_extras(job)->summary, &row->summary);
    record_clear(&job_summary_schema, &row->summary);
    *row = (struct tasks_row){ 0 };

    if (job->extras) {
        struct job_record record;
        job_read_record(job, &record);
        dependencies_link(state, job, &record);
        record_clear(&job_record_schema, &record);
    }
    state_refresh_job(state, job);
    return 0;
}

static void take_row(void *context, const void *item, size_t size)
{
    struct restoration *work = context;
    const struct passed_row *row = item;
    size -= sizeof *row;
    if (row->table == TABLE_JOBS) {
        restore_job(work, (const struct drafted_job *)row->data, size);
    } else if (work->status == 0) {
        struct row_reader reader = { TABLE_TASKS, &tasks_row_schema, restore_tasks, work->state };
        work->status = store_decode_row(&reader, row->id, row->data, size, &work->error);
    }
}

int job_rows_restore(struct state *state, struct store *store, struct drover_error *err)
{
    static const struct conveyor_stages stages = { .make = read_tables, .take = take_row };
    struct restoration work = { .state = state, .reader.store = store };
    conveyor_run(&stages, &work);
    lookalikes_clear(&work.lookalikes);
    if (work.reader.status == 0 && work.status == 0)
        return 0;
    *err = work.reader.status < 0 ? work.reader.error : work.error;
    return -1;
}
