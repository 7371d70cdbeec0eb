/*
 * Preloaded into droverd, this makes its syncs slow, stuck or failing. Files in the directory
 * $SYNC_CONTROL say how, and can come and go at any time:
 *
 *   hold    a sync creates `held`, and waits until `hold` is gone
 *   delay   a sync takes DELAY_MICROSECONDS longer
 *   fail    a sync fails with EIO
 *   once    the next sync fails with EIO, and removes the file
 *   die     the next sync succeeds, removes the file, and kills the process
 *
 * Each sync adds a byte to `count`.
 */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#define FILE_MODE 0600

#ifndef DELAY_MICROSECONDS
#define DELAY_MICROSECONDS 50000
#endif

enum {
    POLL_MICROSECONDS = 2000
};

static bool exists(int control, const char *name)
{
    return faccessat(control, name, F_OK, 0) == 0;
}

static bool take(int control, const char *name)
{
    return unlinkat(control, name, 0) == 0;
}

static void add_byte(int control, const char *name)
{
    int fd = openat(control, name, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, FILE_MODE);
    if (fd < 0 || write(fd, ".", 1) != 1)
        abort();
    close(fd);
}

static void linger(int control)
{
    if (exists(control, "hold"))
        add_byte(control, "held");
    while (exists(control, "hold"))
        usleep(POLL_MICROSECONDS);
    if (exists(control, "delay"))
        usleep(DELAY_MICROSECONDS);
}

static int controlled_sync(long call, int fd)
{
    const char *directory = getenv("SYNC_CONTROL");
    int control = directory ? open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (control < 0)
        return (int)syscall(call, fd);
    add_byte(control, "count");
    linger(control);
    bool fails = exists(control, "fail") || take(control, "once");
    int status = fails ? -1 : (int)syscall(call, fd);
    int cause = fails ? EIO : errno;
    if (take(control, "die"))
        kill(getpid(), SIGKILL);
    close(control);
    errno = cause;
    return status;
}

int fsync(int fd)
{
    return controlled_sync(SYS_fsync, fd);
}

int fdatasync(int fildes)
{
    return controlled_sync(SYS_fdatasync, fildes);
}
