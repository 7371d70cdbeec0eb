#include "master/rows.h"

#include "master/conditions.h"
#include "master/drains.h"
#include "master/job_rows.h"
#include "master/keys.h"
#include "master/recall.h"
#include "master/reservations.h"
#include "wire/codec.h"

enum {
    ONLY_ROW = 0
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

#define RECORD struct counters
SCHEMA(counters, FIELD(1, job), FIELD(2, event), FIELD(3, history), FIELD(4, revision),
       FIELD(5, epoch), FIELD(6, reservation), FIELD(7, identity), FIELD(100, imported));
#undef RECORD

#define RECORD struct queue_state
SCHEMA(queue_state, REQUIRED(1, name), FIELD(2, flags), FIELD(3, disabled_reason),
       FIELD(4, error_reason));
#undef RECORD

#define RECORD struct queues_row
SCHEMA(queues_row, LIST(1, states, queue_state_schema));
#undef RECORD

/* Rows that are being written borrow their contents. */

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
        job_rows_save_tasks(state, *job);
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
    static const struct {
        enum table table;
        const struct schema *schema;
        store_visit *restore;
    } before_jobs[] = {
        { TABLE_KEYS, &host_key_schema, keys_restore },
        { TABLE_HOST_LOG, &event_schema, drains_restore },
        { TABLE_QUEUES, &queues_row_schema, restore_queues },
        { TABLE_ACCOUNTS, &account_record_schema, restore_account },
        { TABLE_RESERVATIONS, &reservation_record_schema, reservations_restore },
    };
    for (size_t i = 0; i < LENGTH_OF(before_jobs); i++)
        if (store_read_rows(store, before_jobs[i].table, 0, before_jobs[i].schema,
                            before_jobs[i].restore, state, err) < 0)
            return -1;
    if (recall_jobs(state, store, err) < 0)
        return -1;
    return store_read_rows(store, TABLE_RUNS, 0, &run_record_schema, restore_run, state, err);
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
