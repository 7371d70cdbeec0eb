/*
 * A store's contents as a sequence of entries that any store can take: the form of a backup, and
 * the way from one store to another. Rows and blobs come first, and then the logs.
 */
#ifndef DROVER_MASTER_ARCHIVE_H
#define DROVER_MASTER_ARCHIVE_H

#include "master/state.h"

/* A backup is this, a frame for each entry, and the SHA-256 of all that. */
#define ARCHIVE_MAGIC "Drover backup, format "
#define ARCHIVE_HEAD ARCHIVE_MAGIC "1\n"

/* The entry borrows. */
typedef int archive_visit(void *context, const struct archive_entry *entry,
                          struct drover_error *err);

/* How far the logs have been read. The ends are those at the moment of the rows. */
struct archive_cursor {
    enum drover_store_log log; /* 0 once both are done */
    int64_t position;
    struct counters ends;
};

/* Visits all rows and blobs, and sets the cursor. Nothing may be committed meanwhile. */
int archive_read_rows(struct store *store, struct archive_cursor *cursor, archive_visit *visit,
                      void *context, struct drover_error *err);
/* Visits the next few entries of the logs. */
int archive_read_logs(struct store *store, struct archive_cursor *cursor, archive_visit *visit,
                      void *context, struct drover_error *err);

/* Writes entries to an empty store. No master can use that until it is finished. */
struct archive_writer {
    struct store *store;
    struct archive_entries batch;
    size_t batch_size;
    struct archive_entries last; /* the rows that make it a cluster's */
};

/* Fails unless the store holds nothing at all. */
int archive_check_empty(struct store *store, struct drover_error *err);
/* Its context is an archive_writer. */
archive_visit archive_write;
int archive_finish(struct archive_writer *writer, struct drover_error *err);
void archive_writer_clear(struct archive_writer *writer);

#endif
