#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/units.h"

enum {
    READ_SIZE = 16384
};

int write_all(int fd, const void *data, size_t size)
{
    const char *next = data;
    while (size > 0) {
        ssize_t written = write(fd, next, size);
        if (written >= 0) {
            next += written;
            size -= (size_t)written;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){ .fd = fd, .events = POLLOUT }, 1, -1);
        } else if (errno != EINTR) {
            return -1;
        }
    }
    return 0;
}

int read_all(int fd, size_t limit, struct buffer *out)
{
    for (size_t total = 0; total <= limit;) {
        ssize_t got = read(fd, buffer_reserve(out, READ_SIZE), READ_SIZE);
        if (got == 0)
            return 0;
        if (got < 0 && errno != EINTR)
            return -1;
        if (got > 0) {
            buffer_grew(out, (size_t)got);
            total += (size_t)got;
        }
    }
    errno = EFBIG;
    return -1;
}

int read_file(const char *path, size_t limit, struct buffer *out, struct drover_error *err)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return FAIL_AS(err, errno == ENOENT ? DROVER_ERROR_NOT_FOUND : DROVER_ERROR_FAILED,
                       "cannot open %s: %m", path);
    int status = read_all(fd, limit, out);
    close_fd(&fd);
    if (status < 0 && errno == EFBIG)
        return INVALID(err, "%s is larger than the limit of %s", path,
                       format_memory((double)limit, 0).text);
    return status < 0 ? FAIL(err, "cannot read %s: %m", path) : 0;
}

int replace_file(const char *path, const char *text, mode_t mode, struct drover_error *err)
{
    char *draft = xformat("%s.XXXXXX", path);
    int fd = mkostemp(draft, O_CLOEXEC);
    int status = 0;
    if (fd < 0 || fchmod(fd, mode) < 0 || dprintf(fd, "%s", text) < 0 || fsync(fd) < 0 ||
        rename(draft, path) < 0) {
        status = FAIL(err, "cannot write %s: %m", path);
        unlink(draft);
    }
    close_fd(&fd);
    free(draft);
    return status;
}

int make_directory(const char *path, mode_t mode, struct drover_error *err)
{
    if (mkdir(path, mode) < 0)
        return errno == EEXIST ? 0 : FAIL(err, "cannot create %s: %m", path);
    return chmod(path, mode) < 0 ? FAIL(err, "cannot set the mode of %s: %m", path) : 0;
}

int sync_directory(const char *path, struct drover_error *err)
{
    int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    int status = fd < 0 || fsync(fd) < 0 ? FAIL(err, "cannot sync %s: %m", path) : 0;
    close_fd(&fd);
    return status;
}

int remove_tree(const char *path)
{
    char *roots[] = { xstrdup(path), NULL };
    FTS *tree = fts_open(roots, FTS_PHYSICAL | FTS_XDEV, NULL);
    for (FTSENT *entry; tree && (entry = fts_read(tree));) {
        if (entry->fts_info != FTS_D)
            remove(entry->fts_accpath);
        else if ((entry->fts_statp->st_mode & S_IRWXU) != S_IRWXU && geteuid() != 0)
            chmod(entry->fts_accpath, S_IRWXU);
    }
    if (tree)
        fts_close(tree);
    free(roots[0]);
    return access(path, F_OK) < 0 && errno == ENOENT ? 0 : -1;
}

void close_fd(int *fd)
{
    int saved_errno = errno;
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
    errno = saved_errno;
}

void keep_only_descriptor(int fd)
{
    closefrom(fd + 1);
    fcntl(fd, F_SETFD, FD_CLOEXEC);
}

void set_nonblocking(int fd)
{
    fcntl(fd, F_SETFL, fcntl(fd, F_GETFL) | O_NONBLOCK);
}
