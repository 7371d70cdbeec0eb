/*
 * Group commit. Changes gather in a batch while the one before is being written, off the loop.
 * Whatever must not leave the master before those changes are durable rides along as an *errand*.
 */
#ifndef DROVER_MASTER_JOURNAL_H
#define DROVER_MASTER_JOURNAL_H

#include <sys/queue.h>
#include <uv.h>

#include "master/accounting_file.h"
#include "master/store.h"
#include "model/accounting.h"
#include "model/event.h"

struct journal;

struct events {
    ARRAY_MEMBERS(struct event);
};

struct errand {
    /* Optional. Runs on the store's thread, after the commit. */
    void (*read)(struct errand *errand, struct store *store);
    /* Runs on the loop, in the order of posting, and frees the errand. */
    void (*done)(struct errand *errand, bool durable);
    STAILQ_ENTRY(errand) in_batch;
};

struct journal_handlers {
    /* Events have become durable. This comes before the errands of their batch. */
    void (*committed)(void *owner, const struct events *events);
    /* A commit failed. All later changes have been dropped too, and the journal is idle. */
    void (*failed)(void *owner, const struct drover_error *err);
};

/* The store and the handlers outlive the journal. */
struct journal *journal_create(uv_loop_t *loop, struct store *store, const char *root,
                               const struct journal_handlers *handlers, void *owner) NEVER_NULL;
/* Drops what is not committed. No commit may be in progress. Accepts NULL. */
void journal_destroy(struct journal *journal);
/* Says how far the store's logs reach, after it has been opened. */
void journal_rewind(struct journal *journal, int64_t last_event, int64_t last_history);
/* Says how the accounting file is rotated, from the next commit on. */
void journal_set_rotation(struct journal *journal, struct rotation rotation);

/* Each adds to the open batch, and copies what it needs. */
void journal_put_row(struct journal *journal, enum table table, int64_t key,
                     const struct schema *schema, const void *record);
void journal_delete_row(struct journal *journal, enum table table, int64_t key);
struct digest journal_hold_blob(struct journal *journal, const struct bytes *content);
void journal_drop_blob(struct journal *journal, const struct digest *digest);
void journal_add_history(struct journal *journal, const struct accounting *record);
/* A copy of a text, or NULL, for an event that is added before the next commit. */
char *journal_keep_text(struct journal *journal, const char *text);
/* The event borrows such texts. It owns only its result and its summary, which this takes over. */
void journal_add_event(struct journal *journal, struct event *event);

/*
 * Finishes the errand once all changes so far are durable; at once, if they are and it reads
 * nothing.
 */
void journal_post(struct journal *journal, struct errand *errand);

/* Whether a commit is in progress. */
bool journal_is_busy(const struct journal *journal);
/* Whether none is, and none is waiting either. */
bool journal_is_idle(const struct journal *journal);
/* Whether the open batch is so large that new work should wait. */
bool journal_is_full(const struct journal *journal);
/* Whether it is so large that only short requests should add to it. */
bool journal_is_ample(const struct journal *journal);
/* Says that a short request waits for the next commits, which are therefore to be small. */
void journal_hurry(struct journal *journal);
/* The last event, and the last record of history, that are durable. */
int64_t journal_last_durable(const struct journal *journal, enum drover_store_log log);
/* Starts to commit the open batch, if it holds anything. The journal is not busy. */
void journal_commit(struct journal *journal);

#endif
