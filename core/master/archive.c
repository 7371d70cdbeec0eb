#include "master/archive.h"

#include <string.h>

#include "master/job_rows.h"
#include "master/rows.h"
#include "wire/codec.h"

#define BATCH_SIZE (4 * MIB)

enum {
    ENTRIES_AT_ONCE = 1000,
    BATCH_ENTRIES = 20000
};

struct reader {
    archive_visit *visit;
    void *context;
    int table;
    struct archive_cursor *cursor;
    ARRAY_OF(struct digest) uses; /* of blobs, one for each */
    int64_t count;
};

static int pass_row(void *context, int64_t key, const void *data, size_t size,
                    struct drover_error *err)
{
    struct reader *reader = context;
    struct digest blobs[JOB_ROW_BLOBS] = { 0 };
    if (reader->table == TABLE_JOBS && job_rows_read_blobs(data, size, blobs, err) < 0)
        return -1;
    for (size_t i = 0; i < LENGTH_OF(blobs); i++)
        if (!digest_is_none(&blobs[i]))
            *ARRAY_PUSH(&reader->uses) = blobs[i];
    struct archive_entry entry = { .action = DROVER_STORE_PUT_ROW,
                                   .table = reader->table,
                                   .key = key,
                                   .data = { (char *)data, size } };
    return reader->visit(reader->context, &entry, err);
}

static int compare_digests(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct digest));
}

/* Only a blob's first use carries its data. */
static int pass_blobs(struct store *store, struct reader *reader, struct drover_error *err)
{
    ARRAY_SORT(&reader->uses, compare_digests);
    int status = 0;
    for (size_t i = 0; status == 0 && i < reader->uses.count; i++) {
        struct digest *digest = &reader->uses.items[i];
        struct archive_entry entry = { .action = DROVER_STORE_HOLD_BLOB,
                                       .digest = { (char *)digest->bytes, sizeof digest->bytes } };
        if (i == 0 || !digest_equal(digest, digest - 1))
            status = store_read_blob(store, digest, &entry.data, err);
        if (status == 0)
            status = reader->visit(reader->context, &entry, err);
        bytes_clear(&entry.data);
    }
    return status;
}

int archive_read_rows(struct store *store, struct archive_cursor *cursor, archive_visit *visit,
                      void *context, struct drover_error *err)
{
    *cursor = (struct archive_cursor){ .log = DROVER_LOG_EVENTS };
    struct reader reader = { .visit = visit, .context = context };
    struct config config;
    int status = rows_read_config(store, &cursor->ends, &config, err);
    record_clear(&config_schema, &config);
    for (; status == 0 && reader.table < DROVER_STORE_TABLES; reader.table++)
        status = store_read_raw_rows(store, reader.table, pass_row, &reader, err);
    if (status == 0)
        status = pass_blobs(store, &reader, err);
    ARRAY_CLEAR(&reader.uses);
    return status;
}

static int pass_log_entry(void *context, int64_t number, const void *data, size_t size,
                          struct drover_error *err)
{
    struct reader *reader = context;
    struct archive_cursor *cursor = reader->cursor;
    bool is_event = cursor->log == DROVER_LOG_EVENTS;
    if (number > (is_event ? cursor->ends.event : cursor->ends.history))
        return 0;
    const struct schema *schema = is_event ? &event_schema : &accounting_schema;
    union {
        struct event event;
        struct accounting accounting;
    } record;
    if (codec_decode_stored(schema, data, size, &record, err) < 0)
        return FAIL_IN(err, "the store is damaged in a log");
    struct archive_entry entry = { .action = DROVER_STORE_APPEND,
                                   .table = cursor->log,
                                   .key = number,
                                   .job = is_event ? record.event.job : record.accounting.job,
                                   .name = is_event ? NULL : record.accounting.name,
                                   .data = { (char *)data, size } };
    int status = reader->visit(reader->context, &entry, err);
    record_clear(schema, &record);
    cursor->position = number;
    reader->count++;
    return status;
}

int archive_read_logs(struct store *store, struct archive_cursor *cursor, archive_visit *visit,
                      void *context, struct drover_error *err)
{
    struct reader reader = { .visit = visit, .context = context, .cursor = cursor };
    struct drover_store_query query = { .log = cursor->log,
                                        .after = cursor->position,
                                        .limit = ENTRIES_AT_ONCE };
    if (store_read_log(store, query, pass_log_entry, &reader, err) < 0)
        return -1;
    if (reader.count < ENTRIES_AT_ONCE) {
        cursor->log = cursor->log == DROVER_LOG_EVENTS ? DROVER_LOG_HISTORY : 0;
        cursor->position = 0;
    }
    return 0;
}

static int refuse_entry(void *context, int64_t key, const void *data, size_t size,
                        struct drover_error *err)
{
    (void)context;
    (void)key;
    (void)data;
    (void)size;
    return FAIL(err, "the new store is not empty; make a new database for it");
}

int archive_check_empty(struct store *store, struct drover_error *err)
{
    for (int table = 0; table < DROVER_STORE_TABLES; table++)
        if (store_read_raw_rows(store, table, refuse_entry, NULL, err) < 0)
            return -1;
    for (enum drover_store_log log = DROVER_LOG_EVENTS; log <= DROVER_LOG_HISTORY; log++)
        if (store_read_log(store, (struct drover_store_query){ .log = log, .limit = 1 },
                           refuse_entry, NULL, err) < 0)
            return -1;
    return 0;
}

static int commit_entries(struct store *store, struct archive_entries *entries,
                          struct drover_error *err)
{
    struct drover_store_change *changes = xalloc(entries->count * sizeof *changes);
    for (size_t i = 0; i < entries->count; i++) {
        const struct archive_entry *entry = &entries->items[i];
        changes[i] =
            (struct drover_store_change){ .next = i + 1 < entries->count ? &changes[i + 1] : NULL,
                                          .action = entry->action,
                                          .table = (int)entry->table,
                                          .key = entry->key,
                                          .job = entry->job,
                                          .data = entry->data.data,
                                          .size = entry->data.size,
                                          .name = entry->name };
        if (entry->digest.size == sizeof changes[i].digest)
            memcpy(changes[i].digest, entry->digest.data, entry->digest.size);
    }
    int status = entries->count ? store_commit(store, changes, err) : 0;
    free(changes);
    records_clear(&archive_entry_schema, entries);
    return status;
}

int archive_write(void *context, const struct archive_entry *entry, struct drover_error *err)
{
    struct archive_writer *writer = context;
    bool comes_last = entry->action == DROVER_STORE_PUT_ROW &&
                      (entry->table == TABLE_COUNTERS || entry->table == TABLE_CONFIG);
    record_copy(&archive_entry_schema,
                records_push(&archive_entry_schema, comes_last ? &writer->last : &writer->batch),
                entry);
    writer->batch_size += entry->data.size;
    if (writer->batch_size < BATCH_SIZE && writer->batch.count < BATCH_ENTRIES)
        return 0;
    writer->batch_size = 0;
    return commit_entries(writer->store, &writer->batch, err);
}

int archive_finish(struct archive_writer *writer, struct drover_error *err)
{
    if (commit_entries(writer->store, &writer->batch, err) < 0)
        return -1;
    return commit_entries(writer->store, &writer->last, err);
}

void archive_writer_clear(struct archive_writer *writer)
{
    records_clear(&archive_entry_schema, &writer->batch);
    records_clear(&archive_entry_schema, &writer->last);
}
