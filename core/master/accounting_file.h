/*
 * Grid Engine's accounting file, kept as a copy of the store's history. The file's own last line
 * says how far the copy has got, so after a crash or a full disk it goes on with no gap or repeat.
 */
#ifndef DROVER_MASTER_ACCOUNTING_FILE_H
#define DROVER_MASTER_ACCOUNTING_FILE_H

#include "master/store.h"

struct accounting_file;

/* A file that has reached `size` becomes NAME.0, that becomes NAME.1, and so on. */
struct rotation {
    int64_t size; /* 0 for never */
    int64_t kept; /* at least 1 */
};

/* What a commit has added to the history: the records after `previous`, up to `last`. */
struct addition {
    int64_t previous;
    int64_t last;
    const struct buffer *lines; /* those records, as the file has them */
};

struct accounting_file *accounting_file_create(const char *root) NEVER_NULL;
void accounting_file_destroy(struct accounting_file *file);

/*
 * Appends the addition, after any records that the file lacks. A file that tells nothing, because
 * it has been rotated away, lacks none. A failure is logged, and made good by a later call.
 */
void accounting_file_update(struct accounting_file *file, struct store *store,
                            const struct addition *addition, struct rotation rotation);

#endif
