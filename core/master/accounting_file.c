#include "master/accounting_file.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/log.h"
#include "base/paths.h"
#include "model/accounting.h"
#include "wire/codec.h"

#define HEADER "# Drover's accounting, in Grid Engine's format. It continues after record "
#define FILE_MODE 0644
#define TAIL_SIZE MIB /* far more than the longest line */

enum {
    RECORDS_AT_ONCE = 1000
};

struct accounting_file {
    char *path;
    bool located; /* `written` is known to agree with the file */
    bool failing;
    bool cannot_rotate;
    int64_t written;
};

/* Turns records from the store into lines. */
struct copy {
    struct buffer lines;
    int64_t last;
    const char *wanted; /* when searching: a line, and the number of its record */
    int64_t found;
};

struct accounting_file *accounting_file_create(const char *root)
{
    struct accounting_file *file = xalloc(sizeof *file);
    file->path = path_join(root, PATH_ACCOUNTING);
    file->written = -1;
    return file;
}

void accounting_file_destroy(struct accounting_file *file)
{
    free(file->path);
    free(file);
}

static int copy_record(void *context, int64_t number, const void *data, size_t size,
                       struct drover_error *err)
{
    struct copy *copy = context;
    struct accounting record;
    if (codec_decode(&accounting_schema, data, size, &record, err) < 0)
        return -1;
    if (copy->wanted)
        buffer_consume(&copy->lines, copy->lines.size);
    accounting_format_line(&record, &copy->lines);
    if (copy->wanted && strcmp(copy->lines.data, copy->wanted) == 0)
        copy->found = number;
    copy->last = number;
    record_clear(&accounting_schema, &record);
    return 0;
}

/*
 * Cuts off a line that a crash left unfinished, and gives the last whole one, which may be empty.
 */
static char *take_last_line(int fd)
{
    off_t size = lseek(fd, 0, SEEK_END);
    off_t start = MAX(size - TAIL_SIZE, 0);
    struct buffer tail = { 0 };
    char *line = NULL;
    if (lseek(fd, start, SEEK_SET) >= 0 && read_all(fd, TAIL_SIZE, &tail) == 0) {
        const char *end = memrchr(tail.data, '\n', tail.size);
        size_t kept = end ? (size_t)(end + 1 - tail.data) : 0;
        const char *before = kept ? memrchr(tail.data, '\n', kept - 1) : NULL;
        size_t from = before ? (size_t)(before + 1 - tail.data) : 0;
        if (kept == tail.size || ftruncate(fd, start + (off_t)kept) == 0)
            line = xmemdup(tail.data + from, kept - from);
    }
    buffer_clear(&tail);
    return line;
}

static int locate(struct accounting_file *file, int fd, struct store *store,
                  struct drover_error *err)
{
    char *line = take_last_line(fd);
    if (!line)
        return FAIL(err, "%m");
    struct copy search = { .wanted = line };
    struct drover_store_query query = { .log = DROVER_LOG_HISTORY,
                                        .job = accounting_line_job(line),
                                        .limit = INT64_MAX };
    int status = 0;
    if (text_starts_with(line, HEADER))
        file->written = strtoll(line + strlen(HEADER), NULL, 10);
    else if (query.job > 0)
        status = store_read_log(store, query, copy_record, &search, err);
    if (search.found)
        file->written = search.found;
    buffer_clear(&search.lines);
    free(line);
    return status;
}

static int append_records(struct accounting_file *file, int fd, struct store *store,
                          const struct addition *addition, struct drover_error *err)
{
    if (lseek(fd, 0, SEEK_END) == 0 &&
        (dprintf(fd, HEADER "%" PRId64 ".\n", file->written) < 0 || fsync(fd) < 0))
        return FAIL(err, "%m");
    if (file->written == addition->previous) {
        if (write_all(fd, addition->lines->data, addition->lines->size) < 0)
            return FAIL(err, "%m");
        file->written = addition->last;
    }
    int status = 0;
    while (status == 0 && file->written < addition->last) {
        struct copy copy = { .last = addition->last };
        struct drover_store_query query = { .log = DROVER_LOG_HISTORY,
                                            .after = file->written,
                                            .limit = RECORDS_AT_ONCE };
        status = store_read_log(store, query, copy_record, &copy, err);
        if (status == 0 && write_all(fd, copy.lines.data, copy.lines.size) < 0)
            status = FAIL(err, "%m");
        if (status == 0)
            file->written = copy.last;
        buffer_clear(&copy.lines);
    }
    return status;
}

/* The file is opened each time, so that it can be rotated by renaming it. */
static int update(struct accounting_file *file, struct store *store,
                  const struct addition *addition, struct drover_error *err)
{
    int fd = open(file->path, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, FILE_MODE);
    if (fd < 0)
        return FAIL(err, "%m");
    int status = file->located ? 0 : locate(file, fd, store, err);
    if (status == 0)
        status = append_records(file, fd, store, addition, err);
    close(fd);
    return status;
}

/* Renames the file with this suffix to the next; -1 stands for the file itself. */
static int shift(const char *path, int64_t suffix)
{
    char *from = suffix < 0 ? xstrdup(path) : xformat("%s.%" PRId64, path, suffix);
    char *to = xformat("%s.%" PRId64, path, suffix + 1);
    int status = rename(from, to);
    free(from);
    free(to);
    return status;
}

static bool has_rotated(const char *path, int64_t suffix)
{
    char *name = xformat("%s.%" PRId64, path, suffix);
    bool exists = access(name, F_OK) == 0;
    free(name);
    return exists;
}

/* Files move only up to the first gap, so a rotation that was cut short costs none. */
static int rotate(const char *path, int64_t kept)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    int status = fd < 0 ? -1 : fdatasync(fd);
    close_fd(&fd);
    int64_t gap = 0;
    while (gap < kept - 1 && has_rotated(path, gap))
        gap++;
    while (status == 0 && gap >= 0)
        status = shift(path, --gap);
    return status;
}

/* Returns whether the file has been rotated away. */
static bool rotate_if_full(struct accounting_file *file, struct rotation rotation)
{
    struct stat status;
    if (!rotation.size || stat(file->path, &status) < 0 || status.st_size < rotation.size)
        return false;
    bool is_rotated = rotate(file->path, rotation.kept) == 0;
    if (!is_rotated && !file->cannot_rotate)
        log_warning("cannot rotate %s: %m; it goes on growing", file->path);
    file->cannot_rotate = !is_rotated;
    return is_rotated;
}

void accounting_file_update(struct accounting_file *file, struct store *store,
                            const struct addition *addition, struct rotation rotation)
{
    if (file->written < 0)
        file->written = addition->previous;
    if (file->located && file->written >= addition->last)
        return;
    struct drover_error err;
    file->located = update(file, store, addition, &err) == 0;
    /* The new file gets its heading before the next commit, so that a crash finds its place. */
    if (file->located && rotate_if_full(file, rotation))
        file->located = update(file, store, addition, &err) == 0;
    if (!file->located && !file->failing)
        log_warning("cannot write %s: %s; it will catch up later", file->path, err.message);
    file->failing = !file->located;
}
