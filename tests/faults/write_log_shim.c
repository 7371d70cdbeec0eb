/*
 * Preloaded into droverd, this adds a line to the file $WRITE_LOG for all that it does to the
 * directory $WRITE_LOG_OF and its files, for power_cuts.py:
 *
 *   write NAME OFFSET HEX    truncate NAME SIZE    unlink NAME    sync NAME    failed-sync NAME
 *
 * The directory itself is named ".".
 */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* NULL for a path elsewhere. */
static const char *name_in_directory(const char *path)
{
    const char *directory = getenv("WRITE_LOG_OF");
    if (!directory || strncmp(path, directory, strlen(directory)) != 0)
        return NULL;
    const char *rest = path + strlen(directory);
    return *rest ? rest + 1 : ".";
}

/* The line goes out in one write, since the test adds lines too. */
static void log_path(const char *action, const char *path, off_t number, const void *data,
                     size_t size)
{
    const char *name = name_in_directory(path);
    const char *log_file = getenv("WRITE_LOG");
    if (!name || !log_file)
        return;
    int cause = errno;
    char *line;
    size_t length;
    FILE *text = open_memstream(&line, &length);
    fprintf(text, "%s %s %lld ", action, name, (long long)number);
    for (size_t i = 0; i < size; i++)
        fprintf(text, "%02x", ((const unsigned char *)data)[i]);
    fputc('\n', text);
    fclose(text);
    int log = open(log_file, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (log < 0 || write(log, line, length) != (ssize_t)length)
        abort();
    close(log);
    free(line);
    errno = cause;
}

static void log_fd(const char *action, int fd, off_t number, const void *data, size_t size)
{
    char link[PATH_MAX];
    char path[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    if (readlink(link, path, sizeof path - 1) > 0)
        log_path(action, path, number, data, size);
}

ssize_t pwrite64(int fd, const void *buf, size_t n, off64_t offset)
{
    ssize_t written = syscall(SYS_pwrite64, fd, buf, n, offset);
    if (written > 0)
        log_fd("write", fd, offset, buf, (size_t)written);
    return written;
}

int ftruncate64(int fd, off64_t length)
{
    log_fd("truncate", fd, length, NULL, 0);
    return (int)syscall(SYS_ftruncate, fd, length);
}

int unlink(const char *name)
{
    int status = unlinkat(AT_FDCWD, name, 0);
    if (status == 0)
        log_path("unlink", name, 0, NULL, 0);
    return status;
}

/* sync_shim.c may be the next in line. */
static int logged_sync(const char *function, int fd)
{
    int (*next)(int) = (int (*)(int))dlsym(RTLD_NEXT, function);
    int status = next(fd);
    log_fd(status == 0 ? "sync" : "failed-sync", fd, 0, NULL, 0);
    return status;
}

int fsync(int fd)
{
    return logged_sync("fsync", fd);
}

int fdatasync(int fildes)
{
    return logged_sync("fdatasync", fildes);
}
