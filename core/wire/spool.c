#include "wire/spool.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/files.h"
#include "base/log.h"
#include "base/paths.h"

#define RECORD_MODE 0600

/* A blank record holds an IDLE frame, because ext4 writes a file out if it is cut to nothing. */
enum {
    BLANK_SIZE = FRAME_HEADER_SIZE + 1
};

char *spool_path(const char *root, int64_t run, const char *name)
{
    return xformat("%s/" PATH_SPOOL "/%" PRId64 "%s%s", root, run, name ? "." : "",
                   text_or(name, ""));
}

int spool_list(const char *root, struct integers *runs, struct drover_error *err)
{
    char *path = path_join(root, PATH_SPOOL);
    DIR *directory = opendir(path);
    int status = directory ? 0 : FAIL(err, "cannot read %s: %m", path);
    free(path);
    if (!directory)
        return status;
    for (struct dirent *entry; (entry = readdir(directory));) {
        int64_t run;
        struct drover_error ignored;
        if (parse_integer(entry->d_name, 1, INT64_MAX, &run, &ignored) == 0)
            *ARRAY_PUSH(runs) = run;
    }
    closedir(directory);
    return 0;
}

static void remove_file(const char *root, int64_t run, const char *name)
{
    char *path = spool_path(root, run, name);
    if (unlink(path) < 0 && errno != ENOENT)
        log_warning("cannot remove %s: %m", path);
    free(path);
}

void spool_remove_unrecorded(const char *root)
{
    char *path = path_join(root, PATH_SPOOL);
    DIR *directory = opendir(path);
    free(path);
    if (!directory)
        return;
    for (struct dirent *entry; (entry = readdir(directory));) {
        char *rest;
        int64_t run = strtoll(entry->d_name, &rest, 10);
        char *record = spool_path(root, run, NULL);
        if (run > 0 && *rest == '.' && access(record, F_OK) < 0 && errno == ENOENT)
            remove_file(root, run, rest + 1);
        free(record);
    }
    closedir(directory);
}

int spool_claim(const char *root, int64_t run, struct drover_error *err)
{
    char *path = spool_path(root, run, NULL);
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, RECORD_MODE);
    if (fd < 0 || flock(fd, LOCK_EX | LOCK_NB) < 0 ||
        spool_append(fd, MESSAGE_IDLE, NULL, err) < 0) {
        error_set(err, DROVER_ERROR_FAILED, "cannot create %s: %m", path);
        close_fd(&fd);
    }
    free(path);
    return fd;
}

static int move_file(const char *root, int64_t old_run, int64_t run, const char *name)
{
    char *from = spool_path(root, old_run, name);
    char *to = spool_path(root, run, name);
    int status = renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE);
    free(from);
    free(to);
    return status;
}

/* The record is emptied before it is renamed, so that no crash gives a run another's result. */
int spool_reclaim(const char *root, int64_t old_run, int64_t run, bool with_script,
                  struct drover_error *err)
{
    char *path = spool_path(root, old_run, NULL);
    int fd = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    free(path);
    if (fd < 0 || flock(fd, LOCK_EX | LOCK_NB) < 0 || ftruncate(fd, BLANK_SIZE) < 0)
        close_fd(&fd);
    if (fd < 0 || !with_script || move_file(root, old_run, run, SPOOL_SCRIPT) < 0)
        remove_file(root, old_run, SPOOL_SCRIPT);
    remove_file(root, old_run, SPOOL_HOSTFILE);
    if (fd >= 0 && move_file(root, old_run, run, NULL) == 0)
        return fd;
    close_fd(&fd);
    remove_file(root, old_run, NULL);
    return spool_claim(root, run, err);
}

int spool_append(int record, enum message_type type, const void *body, struct drover_error *err)
{
    struct buffer frame = { 0 };
    message_encode(&frame, type, body);
    off_t before = lseek(record, 0, SEEK_END);
    int status = 0;
    if (write_all(record, frame.data, frame.size) < 0) {
        status = FAIL(err, "cannot write to the spool: %m");
        if (ftruncate(record, before) < 0)
            error_add_context(err, "the record is left incomplete");
    }
    buffer_clear(&frame);
    return status;
}

static enum spool_state parse_record(int64_t run, const struct buffer *bytes,
                                     struct spool_contents *contents)
{
    /* Even a mark that cannot be read may mean that the job was started. */
    enum spool_state state = bytes->size > BLANK_SIZE ? SPOOL_ABANDONED : SPOOL_UNUSED;
    struct message message;
    struct drover_error ignored;
    for (size_t offset = 0;
         state != SPOOL_FINISHED && message_decode(bytes, &offset, &message, &ignored) > 0;) {
        if (message.type == MESSAGE_BEGUN && !contents->begun.tmpdir)
            record_copy(&begun_schema, &contents->begun, message.body);
        /* A power cut can keep a record's new name and lose its emptying. */
        if (message.type == MESSAGE_RESULT && ((struct run_result *)message.body)->run == run) {
            record_copy(&run_result_schema, &contents->result, message.body);
            state = SPOOL_FINISHED;
        }
        message_clear(&message);
    }
    return state;
}

enum spool_state spool_inspect(const char *root, int64_t run, struct spool_contents *contents)
{
    *contents = (struct spool_contents){ 0 };
    char *path = spool_path(root, run, NULL);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    bool missing = fd < 0 && errno == ENOENT;
    free(path);

    /* Whatever cannot be found out now counts as in use, and is asked again later. */
    enum spool_state state = missing ? SPOOL_UNUSED : SPOOL_IN_USE;
    struct buffer bytes = { 0 };
    if (fd >= 0 && flock(fd, LOCK_SH | LOCK_NB) == 0 && read_all(fd, MESSAGE_MAX_SIZE, &bytes) == 0)
        state = parse_record(run, &bytes, contents);
    buffer_clear(&bytes);
    close_fd(&fd);
    return state;
}

char *spool_find_tmpdir(const char *root, int64_t run)
{
    char *path = spool_path(root, run, NULL);
    struct buffer bytes = { 0 };
    struct spool_contents contents = { 0 };
    struct drover_error ignored;
    bool is_under_way = read_file(path, MESSAGE_MAX_SIZE, &bytes, &ignored) == 0 &&
                        parse_record(run, &bytes, &contents) != SPOOL_FINISHED;
    char *tmpdir = is_under_way ? xstrdup(contents.begun.tmpdir) : NULL;
    spool_contents_clear(&contents);
    buffer_clear(&bytes);
    free(path);
    return tmpdir;
}

void spool_contents_clear(struct spool_contents *contents)
{
    record_clear(&begun_schema, &contents->begun);
    record_clear(&run_result_schema, &contents->result);
}

/* The record goes last, so that a crash in between leaves nothing that nobody would look for. */
void spool_remove(const char *root, int64_t run)
{
    remove_file(root, run, SPOOL_SCRIPT);
    remove_file(root, run, SPOOL_HOSTFILE);
    remove_file(root, run, NULL);
}
