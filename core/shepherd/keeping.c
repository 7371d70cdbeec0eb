#include "shepherd/keeping.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/log.h"
#include "base/paths.h"
#include "shepherd/variables.h"
#include "wire/spool.h"

/* Environments hold secrets. */
#define DIRECTORY_MODE 0700
#define FILE_MODE 0600

static bool is_wanted(const struct shepherd *shepherd)
{
    const struct step_result *result = &shepherd->main.result;
    bool has_failed = shepherd->outcome != RUN_ENDED || result->failed || result->exit_status;
    return shepherd->start.keeping == KEEP_ALL ||
           (shepherd->start.keeping == KEEP_FAILED && has_failed);
}

static void save(const char *directory, const char *name, const char *data, size_t size)
{
    char *path = path_join(directory, name);
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, FILE_MODE);
    if (fd < 0 || write_all(fd, data, size) < 0)
        log_warning("cannot write %s: %m", path);
    close_fd(&fd);
    free(path);
}

static void save_environment(const struct shepherd *shepherd, const char *directory)
{
    struct texts variables = variables_for_step(shepherd, NULL);
    struct buffer text = { 0 };
    ARRAY_EACH(variable, &variables)
        buffer_printf(&text, "%s\n", *variable);
    save(directory, "environment", text.data, text.size);
    buffer_clear(&text);
    texts_clear(&variables);
}

static void save_result(const struct shepherd *shepherd, const char *directory)
{
    const struct step_result *result = &shepherd->main.result;
    struct buffer text = { 0 };
    buffer_printf(&text, "exit_status %" PRId64 "\nfailed %" PRId64 "\n", result->exit_status,
                  result->failed);
    if (result->reason)
        buffer_printf(&text, "reason %s\n", result->reason);
    save(directory, "result", text.data, text.size);
    buffer_clear(&text);
}

static bool move(const char *from, const char *directory, const char *name)
{
    char *to = path_join(directory, name);
    bool moved = rename(from, to) == 0;
    free(to);
    return moved;
}

static void save_all(struct shepherd *shepherd, const char *directory)
{
    const struct start *start = &shepherd->start;
    if (start->script.size)
        save(directory, SPOOL_SCRIPT, start->script.data, start->script.size);
    save_environment(shepherd, directory);
    save_result(shepherd, directory);
    char *hostfile = spool_path(shepherd->site->root, start->run, SPOOL_HOSTFILE);
    move(hostfile, directory, SPOOL_HOSTFILE);
    free(hostfile);
    if (move(shepherd->tmpdir, directory, PATH_TMP))
        text_replace(&shepherd->tmpdir, NULL);
    else
        log_warning("%s is not kept: %m", shepherd->tmpdir);
}

void keeping_save(struct shepherd *shepherd)
{
    if (!is_wanted(shepherd))
        return;
    const struct start *start = &shepherd->start;
    char *parent = path_join(shepherd->site->root, PATH_KEPT);
    char *directory = xformat("%s/%" PRId64 ".%" PRId64 ".%" PRId64, parent, start->job.id,
                              start->task, start->run);
    struct drover_error err;
    if (make_directory(parent, DIRECTORY_MODE, &err) < 0 ||
        make_directory(directory, DIRECTORY_MODE, &err) < 0) {
        log_warning("job %" PRId64 ": its files are not kept: %s", start->job.id, err.message);
    } else {
        save_all(shepherd, directory);
        log_info("job %" PRId64 ": its files are kept in %s", start->job.id, directory);
    }
    free(directory);
    free(parent);
}
