/*
 * The reporting file, and a bookmark beside it that says which event its text has reached.
 *
 * The bookmark is saved only now and then. After a crash or a failed write the same text is
 * offered again, and what the file has of it already is passed over. Every call may block, and
 * those that return int give 0, or -1 with errno set.
 */
#ifndef DROVER_REPORTING_FILE_H
#define DROVER_REPORTING_FILE_H

#include <stddef.h>
#include <stdint.h>

#define NO_POSITION INT64_C(-1)

struct bookmark {
    int64_t position; /* the last event that is in the file; NO_POSITION while reporting is off */
    int64_t inode;
    int64_t offset; /* where the next event's text belongs */
};

/* A file that has reached `size` becomes NAME.0, that becomes NAME.1, and so on. */
struct rotation {
    int64_t size; /* 0 for never */
    int64_t kept; /* at least 1 */
};

struct report_file {
    const char *path;
    const char *bookmark_path;
    int bookmark_fd;
    struct bookmark bookmark;
};

/* Reads the bookmark, once any earlier master has let go of it. The paths are set. */
int report_file_open(struct report_file *file);
/* Appends the text of the events up to `position`. It starts a new file after a rotation. */
int report_file_append(struct report_file *file, const char *text, size_t size, int64_t position);
/* Makes the text durable, and then the bookmark. */
int report_file_save(const struct report_file *file);
/* Starts a new file if this one is full. */
int report_file_rotate(struct report_file *file, struct rotation rotation);
void report_file_close(struct report_file *file);

#endif
