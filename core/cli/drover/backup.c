/* drover backup: writes a consistent copy of a running cluster. */
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "cli/drover/drover.h"
#include "cli/flags.h"

struct download {
    int fd;
    const char *path;
    int status;
    struct drover_error error;
};

static bool keep_chunk(void *context, void *reply)
{
    struct download *download = context;
    const struct bytes *data = &((struct stream_data *)reply)->data;
    if (download->status == 0 && write_all(download->fd, data->data, data->size) < 0)
        download->status = FAIL(&download->error, "cannot write %s: %m", download->path);
    return download->status == 0;
}

static void start_again(void *context)
{
    struct download *download = context;
    if (ftruncate(download->fd, 0) < 0 || lseek(download->fd, 0, SEEK_SET) < 0)
        download->status = FAIL(&download->error, "cannot write %s: %m", download->path);
}

static int fetch(struct drover_client *client, int fd, const char *path, struct drover_error *err)
{
    struct download download = { .fd = fd, .path = path };
    if (client_stream(client, MESSAGE_BACK_UP, NULL, MESSAGE_DATA, keep_chunk, start_again,
                      &download, err) < 0)
        return -1;
    *err = download.error;
    return download.status == 0 && fsync(fd) < 0 ? FAIL(err, "cannot write %s: %m", path)
                                                 : download.status;
}

/* An earlier backup of that name stays until this one is whole. */
static int back_up(struct drover_client *client, const char *path, struct drover_error *err)
{
    struct stat old;
    if (stat(path, &old) == 0 && !S_ISREG(old.st_mode))
        return INVALID(err, "%s is not a plain file; name the file to write", path);
    char *draft = xformat("%s.XXXXXX", path);
    int fd = mkostemp(draft, O_CLOEXEC);
    int status = fd < 0 ? FAIL(err, "cannot write %s: %m", path) : fetch(client, fd, path, err);
    if (status == 0 && rename(draft, path) < 0)
        status = FAIL(err, "cannot write %s: %m", path);
    if (status < 0 && fd >= 0)
        unlink(draft);
    if (status == 0)
        status = sync_directory(dirname(draft), err);
    close_fd(&fd);
    free(draft);
    return status;
}

int drover_backup_main(struct drover_client *client, char **words)
{
    static const struct syntax syntax = {
        "drover backup FILE",
        "Copies the running cluster's configuration, jobs, usage, history and keys into FILE, for\n"
        "\"drover restore\". Only you can read it, since it holds keys and jobs' environments.\n",
        .take = flags_take_only_operand
    };
    const char *path = NULL;
    int status = flags_parse(&syntax, words, &path);
    if (status != FLAGS_PROCEED)
        return status;
    if (!path)
        return flags_miss_operand(&syntax);
    struct drover_error err;
    if (back_up(client, path, &err) < 0)
        return complain(&err, EXIT_FAILURE);
    say("Wrote %s.", path);
    return EXIT_SUCCESS;
}
