/*
 * This takes two threads. The *reader* has the store, the shelf and the tokens. The caller's thread
 * has the rest of the state, and allocates what each job keeps, because the C library gives freed
 * memory only to the thread that it came from.
 */
#include "master/recall.h"

#include <malloc.h>
#include <string.h>

#include "base/clock.h"
#include "master/conveyor.h"
#include "master/dependencies.h"
#include "master/job_rows.h"
#include "master/lookalikes.h"
#include "master/retries.h"

struct passed_row {
    enum table table;
    int64_t id;
    char data[]; /* a tasks_row as it is stored, or a drafted_job */
};

struct drafted_job {
    struct job_heading heading;
    struct digest blobs[JOB_ROW_BLOBS];
    char dossier[];
};

/* Successive jobs whose tasks_row is the same, as that of most is. */
struct like_tasks {
    int64_t first; /* the next that has not been given its tasks */
    int64_t last;
    struct bytes row;
};

struct reader {
    struct store *store;
    struct shelf *shelf;
    struct tokens *tokens;
    struct conveyor *conveyor;
    int status;
    struct drover_error error;
};

struct recall {
    struct reader reader;
    struct state *state;
    struct lookalikes lookalikes;
    /* The tasks come first, so that each job is done with while it is in the processor's cache. */
    ARRAY_OF(struct like_tasks) tasks;
    size_t tasks_done;
    ARRAY_OF(struct job *) unlinked;
    int status;
    struct drover_error error;
};

static void *pass_row(struct reader *reader, enum table table, int64_t id, size_t size)
{
    struct passed_row *row = conveyor_add(reader->conveyor, sizeof *row + size);
    row->table = table;
    row->id = id;
    return row->data;
}

static int read_tasks(void *reader, int64_t id, const void *data, size_t size,
                      struct drover_error *err)
{
    (void)err;
    void *passed = pass_row(reader, TABLE_TASKS, id, size);
    if (size)
        memcpy(passed, data, size);
    return 0;
}

static int read_job(void *context, int64_t id, void *stored, struct drover_error *err)
{
    struct reader *reader = context;
    const struct job_row *row = stored;
    struct drafted_job job;
    const struct buffer *draft = job_row_get_blobs(row, job.blobs)
                                     ? dossier_draft(reader->shelf, &row->record, &job.heading)
                                     : NULL;
    if (draft && job.heading.id != id) {
        dossier_destroy(reader->shelf, dossier_from_draft(draft->data, draft->size));
        draft = NULL;
    }
    if (!draft)
        return FAIL(err, "the job is malformed or incomplete");
    struct drafted_job *passed = pass_row(reader, TABLE_JOBS, id, sizeof job + draft->size);
    *passed = job;
    memcpy(passed->dossier, draft->data, draft->size);
    return 0;
}

static int read_token(void *tokens, int64_t job, void *stored, struct drover_error *err)
{
    (void)err;
    tokens_add(tokens, ((struct token_row *)stored)->value, job, clock_monotonic());
    return 0;
}

static void read_tables(void *recall, struct conveyor *conveyor)
{
    struct reader *reader = &((struct recall *)recall)->reader;
    struct store *store = reader->store;
    struct drover_error *err = &reader->error;
    reader->conveyor = conveyor;
    reader->status = store_read_raw_rows(store, TABLE_TASKS, read_tasks, reader, err);
    if (reader->status == 0)
        reader->status =
            store_read_rows(store, TABLE_JOBS, 0, &job_row_schema, read_job, reader, err);
    if (reader->status == 0)
        reader->status = store_read_rows(store, TABLE_TOKENS, 0, &token_row_schema, read_token,
                                         reader->tokens, err);
}

static void keep_tasks(struct recall *recall, int64_t id, const char *row, size_t size)
{
    struct like_tasks *latest =
        recall->tasks.count ? &recall->tasks.items[recall->tasks.count - 1] : NULL;
    if (latest && latest->last + 1 == id && latest->row.size == size &&
        memcmp(latest->row.data, row, size) == 0)
        latest->last = id;
    else
        *ARRAY_PUSH(&recall->tasks) = (struct like_tasks){ id, id, bytes_copy(row, size) };
}

static int restore_tasks(void *context, int64_t id, void *stored, struct drover_error *err)
{
    struct recall *recall = context;
    struct tasks_row *row = stored;
    struct job *job = state_find_job(recall->state, id);
    if (!job || row->waiting.step < 1)
        return FAIL(err, "the tasks belong to no job");
    job_set_waiting(job, row->waiting);
    if (row->errors.count)
        job_make_extras(job)->errors = row->errors;
    else
        ARRAY_CLEAR(&row->errors);
    retries_restore(recall->state, job, &row->retries);
    if (row->summary.start_time || row->summary.failed || row->summary.deleted)
        record_copy(&job_summary_schema, &job_make_extras(job)->summary, &row->summary);
    record_clear(&job_summary_schema, &row->summary);
    *row = (struct tasks_row){ 0 };

    /* qalter can make a job wait for a later one, so linking has to wait until all are here. */
    if (job->extras)
        *ARRAY_PUSH(&recall->unlinked) = job;
    else
        state_refresh_job(recall->state, job);
    return 0;
}

static void restore_tasks_up_to(struct recall *recall, int64_t id)
{
    struct row_reader decoder = { TABLE_TASKS, &tasks_row_schema, restore_tasks, recall };
    while (recall->status == 0 && recall->tasks_done < recall->tasks.count) {
        struct like_tasks *tasks = &recall->tasks.items[recall->tasks_done];
        if (tasks->first > id)
            return;
        recall->status = store_decode_row(&decoder, tasks->first, tasks->row.data, tasks->row.size,
                                          &recall->error);
        if (tasks->first == tasks->last)
            recall->tasks_done++;
        else
            tasks->first++;
    }
}

static void restore_job(struct recall *recall, const struct drafted_job *drafted, size_t size)
{
    struct dossier *dossier = dossier_from_draft(drafted->dossier, size - sizeof *drafted);
    struct job *job =
        state_restore_job(recall->state, dossier, &drafted->heading, &recall->lookalikes);
    job->script = drafted->blobs[0];
    job->environment = drafted->blobs[1];
    restore_tasks_up_to(recall, job->sched.id);
}

static void take_row(void *recall, const void *item, size_t size)
{
    const struct passed_row *row = item;
    if (row->table == TABLE_TASKS)
        keep_tasks(recall, row->id, row->data, size - sizeof *row);
    else
        restore_job(recall, (const struct drafted_job *)row->data, size - sizeof *row);
}

static void link_job(struct state *state, struct job *job)
{
    struct job_record record;
    job_read_record(job, &record);
    dependencies_link(state, job, &record);
    record_clear(&job_record_schema, &record);
    state_refresh_job(state, job);
}

static int conclude(struct recall *recall, struct drover_error *err)
{
    restore_tasks_up_to(recall, INT64_MAX);
    if (recall->reader.status < 0 || recall->status < 0) {
        *err = recall->reader.status < 0 ? recall->reader.error : recall->error;
        return -1;
    }
    ARRAY_EACH(job, &recall->unlinked)
        link_job(recall->state, *job);
    return 0;
}

int recall_jobs(struct state *state, struct store *store, struct drover_error *err)
{
    static const struct conveyor_stages stages = { .make = read_tables, .take = take_row };
    struct recall recall = {
        .reader = { .store = store, .shelf = &state->shelf, .tokens = &state->tokens },
        .state = state,
    };
    conveyor_run(&stages, &recall);
    int status = conclude(&recall, err);
    lookalikes_clear(&recall.lookalikes);
    ARRAY_EACH(tasks, &recall.tasks)
        bytes_clear(&tasks->row);
    ARRAY_CLEAR(&recall.tasks);
    ARRAY_CLEAR(&recall.unlinked);
    malloc_trim(0); /* the reader's */
    return status;
}
