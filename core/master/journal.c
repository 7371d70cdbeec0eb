#include "master/journal.h"

#include <string.h>
#include <sys/param.h>

#include "base/arena.h"
#include "wire/codec.h"

#define FULL_BYTES (4 * MIB)

enum {
    FULL_CHANGES = 20000,
    LEAST_AMPLE = 350, /* those of deleting fifty jobs */
    MOST_AMPLE = 4500
};

struct change {
    struct drover_store_change change;
    size_t offset; /* of its data in the batch's buffer, which moves as it grows */
    bool has_name; /* which follows the data there */
};

struct batch {
    ARRAY_OF(struct change) changes;
    struct buffer data;
    struct events events;
    struct arena texts;   /* which the events borrow */
    struct buffer lines;  /* for the accounting file */
    int64_t last_history; /* 0 if it adds none */
    struct rotation rotation;
    STAILQ_HEAD(, errand) errands;
    STAILQ_HEAD(, errand) latecomers; /* posted during the commit; they read nothing */
    int status;
    struct drover_error error;
};

struct journal {
    uv_loop_t *loop;
    struct store *store;
    const struct journal_handlers *handlers;
    void *owner;
    struct accounting_file *accounting;
    struct rotation rotation;
    struct batch *open;
    struct batch *committing; /* or NULL */
    uv_work_t work;
    size_t ample;    /* so many changes make the open batch ample */
    bool is_hurried; /* since the last commit began */
    int64_t last_event;
    int64_t last_history;
};

static struct batch *batch_create(void)
{
    struct batch *batch = xalloc(sizeof *batch);
    STAILQ_INIT(&batch->errands);
    STAILQ_INIT(&batch->latecomers);
    return batch;
}

static bool batch_is_empty(const struct batch *batch)
{
    return batch->changes.count == 0 && STAILQ_EMPTY(&batch->errands);
}

/* Finishes the errands and frees the batch. */
static void batch_finish(struct batch *batch, bool durable)
{
    for (;;) {
        STAILQ_CONCAT(&batch->errands, &batch->latecomers);
        struct errand *errand = STAILQ_FIRST(&batch->errands);
        if (!errand)
            break;
        STAILQ_REMOVE_HEAD(&batch->errands, in_batch);
        errand->done(errand, durable);
    }
    ARRAY_CLEAR(&batch->changes);
    buffer_clear(&batch->data);
    buffer_clear(&batch->lines);
    ARRAY_EACH(event, &batch->events) {
        record_clear(&step_result_schema, &event->result);
        record_clear(&job_summary_schema, &event->summary);
    }
    ARRAY_CLEAR(&batch->events);
    arena_clear(&batch->texts);
    free(batch);
}

struct journal *journal_create(uv_loop_t *loop, struct store *store, const char *root,
                               const struct journal_handlers *handlers, void *owner)
{
    struct journal *journal = xalloc(sizeof *journal);
    journal->loop = loop;
    journal->store = store;
    journal->handlers = handlers;
    journal->owner = owner;
    journal->accounting = accounting_file_create(root);
    journal->open = batch_create();
    journal->ample = LEAST_AMPLE;
    return journal;
}

void journal_destroy(struct journal *journal)
{
    if (!journal)
        return;
    batch_finish(journal->open, false);
    accounting_file_destroy(journal->accounting);
    free(journal);
}

void journal_rewind(struct journal *journal, int64_t last_event, int64_t last_history)
{
    journal->last_event = last_event;
    journal->last_history = last_history;
}

void journal_set_rotation(struct journal *journal, struct rotation rotation)
{
    journal->rotation = rotation;
}

static struct drover_store_change *
add_change(struct journal *journal, enum drover_store_action action, int table, int64_t key)
{
    struct change *added = ARRAY_PUSH(&journal->open->changes);
    added->change = (struct drover_store_change){ .action = action, .table = table, .key = key };
    added->offset = journal->open->data.size;
    return &added->change;
}

static void add_record(struct journal *journal, struct drover_store_change *change,
                       const struct schema *schema, const void *record)
{
    size_t before = journal->open->data.size;
    codec_encode(schema, record, &journal->open->data);
    change->size = journal->open->data.size - before;
}

void journal_put_row(struct journal *journal, enum table table, int64_t key,
                     const struct schema *schema, const void *record)
{
    add_record(journal, add_change(journal, DROVER_STORE_PUT_ROW, table, key), schema, record);
}

void journal_delete_row(struct journal *journal, enum table table, int64_t key)
{
    add_change(journal, DROVER_STORE_DELETE_ROW, table, key);
}

struct digest journal_hold_blob(struct journal *journal, const struct bytes *content)
{
    struct digest digest = digest_of(content);
    if (digest_is_none(&digest))
        return digest;
    struct drover_store_change *change = add_change(journal, DROVER_STORE_HOLD_BLOB, 0, 0);
    memcpy(change->digest, digest.bytes, sizeof change->digest);
    change->size = content->size;
    buffer_add(&journal->open->data, content->data, content->size);
    return digest;
}

void journal_drop_blob(struct journal *journal, const struct digest *digest)
{
    if (!digest_is_none(digest))
        memcpy(add_change(journal, DROVER_STORE_DROP_BLOB, 0, 0)->digest, digest->bytes,
               sizeof digest->bytes);
}

void journal_add_history(struct journal *journal, const struct accounting *record)
{
    struct drover_store_change *change =
        add_change(journal, DROVER_STORE_APPEND, DROVER_LOG_HISTORY, record->number);
    change->job = record->job;
    add_record(journal, change, &accounting_schema, record);
    buffer_add(&journal->open->data, record->name, strlen(record->name) + 1);
    CONTAINER_OF(change, struct change, change)->has_name = true;
    accounting_format_line(record, &journal->open->lines);
    journal->open->last_history = record->number;
}

char *journal_keep_text(struct journal *journal, const char *text)
{
    return arena_copy(&journal->open->texts, text);
}

void journal_add_event(struct journal *journal, struct event *event)
{
    struct drover_store_change *change =
        add_change(journal, DROVER_STORE_APPEND, DROVER_LOG_EVENTS, event->seq);
    change->job = event->job;
    add_record(journal, change, &event_schema, event);
    *ARRAY_PUSH(&journal->open->events) = *event;
    *event = (struct event){ 0 };
}

void journal_post(struct journal *journal, struct errand *errand)
{
    if (errand->read || !batch_is_empty(journal->open))
        STAILQ_INSERT_TAIL(&journal->open->errands, errand, in_batch);
    else if (journal->committing)
        STAILQ_INSERT_TAIL(&journal->committing->latecomers, errand, in_batch);
    else
        errand->done(errand, true);
}

bool journal_is_busy(const struct journal *journal)
{
    return journal->committing != NULL;
}

bool journal_is_idle(const struct journal *journal)
{
    return !journal->committing && batch_is_empty(journal->open);
}

bool journal_is_full(const struct journal *journal)
{
    return journal->open->data.size >= FULL_BYTES || journal->open->changes.count >= FULL_CHANGES;
}

bool journal_is_ample(const struct journal *journal)
{
    return journal->open->changes.count >= journal->ample || journal_is_full(journal);
}

void journal_hurry(struct journal *journal)
{
    journal->is_hurried = true;
    journal->ample = LEAST_AMPLE;
}

int64_t journal_last_durable(const struct journal *journal, enum drover_store_log log)
{
    return log == DROVER_LOG_EVENTS ? journal->last_event : journal->last_history;
}

static const struct drover_store_change *chain_changes(struct batch *batch)
{
    const struct drover_store_change *next = NULL;
    for (size_t i = batch->changes.count; i-- > 0;) {
        struct change *item = &batch->changes.items[i];
        item->change.data = buffer_text(&batch->data) + item->offset;
        if (item->has_name)
            item->change.name = (const char *)item->change.data + item->change.size;
        item->change.next = next;
        next = &item->change;
    }
    return next;
}

/* Runs on a thread of libuv's pool. The loop leaves the batch alone, but for its latecomers. */
static void write_batch(uv_work_t *work)
{
    struct journal *journal = CONTAINER_OF(work, struct journal, work);
    struct batch *batch = journal->committing;
    if (batch->changes.count) {
        batch->status = store_commit(journal->store, chain_changes(batch), &batch->error);
        if (batch->status < 0)
            return;
        struct addition addition = { .previous = journal->last_history,
                                     .last = MAX(batch->last_history, journal->last_history),
                                     .lines = &batch->lines };
        accounting_file_update(journal->accounting, journal->store, &addition, batch->rotation);
    }
    struct errand *errand;
    STAILQ_FOREACH(errand, &batch->errands, in_batch)
        if (errand->read)
            errand->read(errand, journal->store);
    /* That is no fault of the jobs whose scripts were to be read, nor of those who asked. */
    if (journal->store->lost.code) {
        batch->status = -1;
        batch->error = journal->store->lost;
    }
}

static void abandon(struct journal *journal)
{
    struct batch *failed = journal->committing;
    struct batch *later = journal->open;
    struct drover_error error = failed->error;
    journal->committing = NULL;
    journal->open = batch_create();
    batch_finish(failed, false);
    batch_finish(later, false);
    journal->handlers->failed(journal->owner, &error);
}

static void after_write(uv_work_t *work, int status)
{
    (void)status;
    struct journal *journal = CONTAINER_OF(work, struct journal, work);
    struct batch *batch = journal->committing;
    if (batch->status < 0) {
        abandon(journal);
        return;
    }
    if (batch->events.count)
        journal->last_event = batch->events.items[batch->events.count - 1].seq;
    if (batch->last_history)
        journal->last_history = batch->last_history;
    if (batch->changes.count)
        journal->handlers->committed(journal->owner, &batch->events);
    batch_finish(batch, true);
    journal->committing = NULL;
}

void journal_commit(struct journal *journal)
{
    if (batch_is_empty(journal->open))
        return;
    /* Large commits cost less for each change, so they grow while nobody else waits for them. */
    if (journal_is_ample(journal) && !journal->is_hurried)
        journal->ample = MIN(journal->ample + journal->ample / 2, (size_t)MOST_AMPLE);
    journal->is_hurried = false;
    journal->committing = journal->open;
    journal->committing->rotation = journal->rotation;
    journal->open = batch_create();
    uv_queue_work(journal->loop, &journal->work, write_batch, after_write);
}
