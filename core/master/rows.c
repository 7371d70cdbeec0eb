#include "master/rows.h"

#include <string.h>

#include "base/clock.h"
#include "master/conditions.h"
#include "master/dependencies.h"
#include "master/drains.h"
#include "master/keys.h"
#include "master/lookalikes.h"
#include "master/reservations.h"
#include "master/retries.h"
#include "wire/codec.h"

enum {
    ONLY_ROW = 0,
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

struct queue_state {
    char *name;
    int64_t flags;
    char *disabled_reason;
    char *error_reason;
};

struct queues_row {
    ARRAY_OF(struct queue_state) states;
};

struct token_row {
    int64_t value;
};

#define RECORD struct counters
SCHEMA(counters, FIELD(1, job), FIELD(2, event), FIELD(3, history), FIELD(4, revision),
       FIELD(5, epoch), FIELD(6, reservation), FIELD(7, identity), FIELD(100, imported));
#undef RECORD

#define RECORD struct job_row
SCHEMA(job_row, REQUIRED(1, record), REQUIRED(2, script), REQUIRED(3, environment));
#undef RECORD

#define RECORD struct tasks_row
SCHEMA(tasks_row, NESTED(1, waiting, task_map_schema), LIST(2, errors, task_error_schema),
       LIST(3, retries, retry_schema), NESTED(80, summary, job_summary_schema));
#undef RECORD

#define RECORD struct queue_state
SCHEMA(queue_state, REQUIRED(1, name), FIELD(2, flags), FIELD(3, disabled_reason),
       FIELD(4, error_reason));
#undef RECORD

#define RECORD struct queues_row
SCHEMA(queues_row, LIST(1, states, queue_state_schema));
#undef RECORD

#define RECORD struct token_row
SCHEMA(token_row, FIELD(1, value));
#undef RECORD

/* Rows that are being written borrow their contents. */

void rows_save_job(struct state *state, const struct job *job, const struct job_record *record)
{
    struct digest script = job->script;
    struct digest environment = job->environment;
    struct job_row row = { .record = codec_encode_bytes(&job_record_schema, record),
                           .script = { (char *)script.bytes, sizeof script },
                           .environment = { (char *)environment.bytes, sizeof environment } };
    journal_put_row(state->journal, TABLE_JOBS, job->sched.id, &job_row_schema, &row);
    bytes_clear(&row.record);
}

void rows_save_run(struct state *state, const struct run *run)
{
    journal_put_row(state->journal, TABLE_RUNS, run->record.id, &run_record_schema, &run->record);
}

static void save_queues(struct state *state)
{
    struct queues_row row = { 0 };
    ARRAY_EACH(instance, &state->cluster->instances)
        if (instance->flags)
            *ARRAY_PUSH(&row.states) =
                (struct queue_state){ instance->name, instance->flags, instance->disabled_reason,
                                      instance->error_reason };
    journal_put_row(state->journal, TABLE_QUEUES, ONLY_ROW, &queues_row_schema, &row);
    ARRAY_CLEAR(&row.states);
}

void rows_save_config(struct state *state)
{
    const struct config *config = &state->cluster->config;
    journal_put_row(state->journal, TABLE_CONFIG, config->revision, &config_schema, config);
}

void rows_save_token(struct state *state, int64_t value, int64_t job)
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

static void save_tasks(struct state *state, struct job *job)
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

static void save_accounts(struct state *state)
{
    ARRAY_EACH(account, &state->ledger.unsaved) {
        journal_put_row(state->journal, TABLE_ACCOUNTS, (int64_t)(*account)->shown.index,
                        &account_record_schema, &(*account)->record);
        (*account)->unsaved = false;
    }
    ARRAY_CLEAR(&state->ledger.unsaved);
}

void rows_save_the_rest(struct state *state)
{
    ARRAY_EACH(job, &state->unsaved)
        save_tasks(state, *job);
    ARRAY_CLEAR(&state->unsaved);
    save_accounts(state);
    memories_save(&state->memories, &state->setup.policies, state->journal);
    if (state->queues_unsaved)
        save_queues(state);
    state->queues_unsaved = false;
    if (state->counters_unsaved)
        journal_put_row(state->journal, TABLE_COUNTERS, ONLY_ROW, &counters_schema,
                        &state->counters);
    state->counters_unsaved = false;
}

static int read_counters(void *counters, int64_t key, void *row, struct drover_error *err)
{
    (void)key;
    (void)err;
    *(struct counters *)counters = *(struct counters *)row;
    return 0;
}

static int read_config(void *config, int64_t key, void *row, struct drover_error *err)
{
    (void)key;
    record_clear(&config_schema, config);
    record_copy(&config_schema, config, row);
    if (((struct config *)config)->objects.count == 0)
        return FAIL(err, "it has no settings");
    config_complete(config);
    struct config_place place;
    return config_check(config, &place, err);
}

int rows_read_config(struct store *store, struct counters *counters, struct config *config,
                     struct drover_error *err)
{
    *counters = (struct counters){ 0 };
    *config = (struct config){ 0 };
    if (store_read_rows(store, TABLE_COUNTERS, ONLY_ROW, &counters_schema, read_counters, counters,
                        err) < 0)
        return -1;
    return store_read_rows(store, TABLE_CONFIG, counters->revision, &config_schema, read_config,
                           config, err);
}

int rows_write_config(struct store *store, struct counters *counters, struct config *config,
                      struct drover_error *err)
{
    config->revision = ++counters->revision;
    struct bytes counters_bytes = codec_encode_bytes(&counters_schema, counters);
    struct bytes config_bytes = codec_encode_bytes(&config_schema, config);
    struct drover_store_change second = { .action = DROVER_STORE_PUT_ROW,
                                          .table = TABLE_COUNTERS,
                                          .key = ONLY_ROW,
                                          .data = counters_bytes.data,
                                          .size = counters_bytes.size };
    struct drover_store_change first = { .next = &second,
                                         .action = DROVER_STORE_PUT_ROW,
                                         .table = TABLE_CONFIG,
                                         .key = config->revision,
                                         .data = config_bytes.data,
                                         .size = config_bytes.size };
    int status = store_commit(store, &first, err);
    bytes_clear(&counters_bytes);
    bytes_clear(&config_bytes);
    return status;
}

static int restore_queues(void *context, int64_t key, void *record, struct drover_error *err)
{
    (void)key;
    (void)err;
    const struct state *state = context;
    ARRAY_EACH(saved, &((struct queues_row *)record)->states) {
        struct instance *instance = map_get_text(&state->cluster->instances_by_name, saved->name);
        if (!instance)
            continue;
        instance->flags = saved->flags & QUEUE_STORED_FLAGS;
        text_replace(&instance->disabled_reason, saved->disabled_reason);
        text_replace(&instance->error_reason, saved->error_reason);
    }
    return 0;
}

static int restore_account(void *context, int64_t index, void *record, struct drover_error *err)
{
    struct state *state = context;
    if (index != (int64_t)state->ledger.accounts.count)
        return FAIL(err, "an account before it is missing");
    ledger_restore(&state->ledger, record);
    return 0;
}

struct job_reader {
    struct state *state;
    struct lookalikes lookalikes;
};

static int restore_job(void *context, int64_t id, void *stored, struct drover_error *err)
{
    struct job_reader *reader = context;
    const struct job_row *row = stored;
    struct job *job = NULL;
    if (row->script.size == DROVER_DIGEST_SIZE && row->environment.size == DROVER_DIGEST_SIZE)
        job = state_restore_job(reader->state, id, &row->record, &reader->lookalikes);
    if (!job)
        return FAIL(err, "the job is malformed or incomplete");
    memcpy(&job->script, row->script.data, sizeof job->script);
    memcpy(&job->environment, row->environment.data, sizeof job->environment);
    return 0;
}

int rows_read_blobs_of_job(const void *data, size_t size, struct digest blobs[ROWS_BLOBS_OF_JOB],
                           struct drover_error *err)
{
    struct job_row row;
    if (codec_decode_stored(&job_row_schema, data, size, &row, err) < 0)
        return -1;
    bool whole =
        row.script.size == DROVER_DIGEST_SIZE && row.environment.size == DROVER_DIGEST_SIZE;
    if (whole) {
        memcpy(&blobs[0], row.script.data, sizeof *blobs);
        memcpy(&blobs[1], row.environment.data, sizeof *blobs);
    }
    record_clear(&job_row_schema, &row);
    return whole ? 0 : FAIL(err, "the store is damaged: a job is incomplete");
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

static int restore_run(void *state, int64_t id, void *stored, struct drover_error *err)
{
    struct run_record *record = stored;
    struct job *job = state_find_job(state, record->job);
    if (!job || record->id != id || record->allocation.grants.count == 0)
        return FAIL(err, "the run belongs to no job");
    state_add_run(state, job, record);
    state_refresh_job(state, job);
    return 0;
}

static int restore_token(void *state, int64_t job, void *stored, struct drover_error *err)
{
    (void)err;
    tokens_add(&((struct state *)state)->tokens, ((struct token_row *)stored)->value, job,
               clock_monotonic());
    return 0;
}

static int restore_cluster(struct state *state, struct store *store, struct drover_error *err)
{
    struct config config;
    int status = rows_read_config(store, &state->counters, &config, err);
    if (status == 0 && config.revision == 0)
        status = FAIL(err, "the store has no configuration; finish it with \"drover init\"");
    struct setup setup = { 0 };
    if (status == 0)
        status = setup_restore(&setup, &config, err);
    if (status == 0)
        state_configure(state, &setup);
    if (status == 0)
        status = memories_restore(&state->memories, &state->setup.policies, store, err);
    setup_clear(&setup);
    record_clear(&config_schema, &config);
    return status;
}

static int restore_tables(struct state *state, struct store *store, struct drover_error *err)
{
    struct job_reader jobs = { .state = state };
    const struct {
        enum table table;
        const struct schema *schema;
        store_visit *restore;
        void *context;
    } tables[] = {
        { TABLE_KEYS, &host_key_schema, keys_restore, state },
        { TABLE_HOST_LOG, &event_schema, drains_restore, state },
        { TABLE_QUEUES, &queues_row_schema, restore_queues, state },
        { TABLE_ACCOUNTS, &account_record_schema, restore_account, state },
        { TABLE_RESERVATIONS, &reservation_record_schema, reservations_restore, state },
        { TABLE_JOBS, &job_row_schema, restore_job, &jobs },
        { TABLE_TASKS, &tasks_row_schema, restore_tasks, state },
        { TABLE_RUNS, &run_record_schema, restore_run, state },
        { TABLE_TOKENS, &token_row_schema, restore_token, state },
    };
    int status = 0;
    for (size_t i = 0; status == 0 && i < LENGTH_OF(tables); i++)
        status = store_read_rows(store, tables[i].table, 0, tables[i].schema, tables[i].restore,
                                 tables[i].context, err);
    lookalikes_clear(&jobs.lookalikes);
    return status;
}

struct state *state_restore(struct store *store, struct journal *journal, struct drover_error *err)
{
    struct state *state = state_create(journal);
    if (restore_cluster(state, store, err) < 0 || restore_tables(state, store, err) < 0 ||
        conditions_restore(state, store, err) < 0) {
        state_destroy(state);
        return NULL;
    }
    journal_rewind(journal, state->counters.event, state->counters.history);
    return state;
}
