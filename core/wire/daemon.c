#include "wire/daemon.h"

#include <fcntl.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/log.h"
#include "base/paths.h"
#include "base/units.h"

#define LOCK_MODE 0600
#define DAEMON_UMASK 022
#define LARGE_BLOCK (1 * MIB)
#define SPARE_HEAP (4 * MIB)

/* Root trusts what is in the directory, so another user must not be able to put things there. */
static int check_owner(const char *root, struct drover_error *err)
{
    struct stat status;
    if (stat(root, &status) < 0)
        return FAIL(err, "cannot use %s: %m", root);
    if (status.st_uid != geteuid())
        return DENIED(err, "the cluster in %s belongs to user id %u; start it as that user", root,
                      status.st_uid);
    return 0;
}

/* A POSIX lock, because the kernel will tell `drover stop` which process holds it. */
static int take_lock(struct daemon *daemon, const char *name, struct drover_error *err)
{
    char *path = path_join(daemon->root, name);
    struct flock whole = { .l_type = F_WRLCK };
    int status = 0;
    daemon->lock_fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, LOCK_MODE);
    if (daemon->lock_fd < 0)
        status = FAIL(err, "cannot open %s: %m", path);
    else if (fcntl(daemon->lock_fd, F_SETLK, &whole) < 0)
        status = FAIL(err, "this daemon is already running for %s", daemon->root);
    else if (ftruncate(daemon->lock_fd, 0) == 0)
        dprintf(daemon->lock_fd, "%d\n", (int)getpid());
    free(path);
    return status;
}

/* Returns the old limit. */
static int64_t raise_descriptor_limit(void)
{
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){ limit.rlim_max, limit.rlim_max });
    return (int64_t)limit.rlim_cur;
}

/*
 * Left alone, glibc keeps freed blocks of up to 32 MiB in the heap of the thread that had them. A
 * daemon would stay as large as the worst flood made it, once for each thread.
 */
static void return_large_blocks(void)
{
    mallopt(M_MMAP_THRESHOLD, LARGE_BLOCK);
    mallopt(M_TRIM_THRESHOLD, SPARE_HEAP);
}

int daemon_open(struct daemon *daemon, const char *lock_name, int ready_fd,
                void (*stop)(struct daemon *daemon), struct drover_error *err)
{
    *daemon = (struct daemon){ .root = cluster_root(),
                               .start_time = clock_now(),
                               .ready_fd = ready_fd,
                               .lock_fd = -1,
                               .stop = stop };
    if (ready_fd >= 0)
        fcntl(ready_fd, F_SETFD, FD_CLOEXEC);
    umask(DAEMON_UMASK);
    return_large_blocks();
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    daemon->descriptor_limit = raise_descriptor_limit();
    uv_loop_init(&daemon->loop);

    daemon->host = cluster_host_name(daemon->root, err);
    if (!daemon->host || check_owner(daemon->root, err) < 0)
        return -1;
    if (chdir("/") < 0)
        return FAIL(err, "cannot change to the root directory: %m");
    return take_lock(daemon, lock_name, err);
}

void daemon_quit(struct daemon *daemon)
{
    if (uv_is_closing((uv_handle_t *)daemon->signals))
        return;
    for (size_t i = 0; i < LENGTH_OF(daemon->signals); i++)
        uv_close((uv_handle_t *)&daemon->signals[i], NULL);
    daemon->stop(daemon);
}

static void on_signal(uv_signal_t *handle, int number)
{
    log_info("stopping on signal %d; running jobs go on", number);
    daemon_quit(handle->data);
}

static void report(struct daemon *daemon, const char *text)
{
    if (daemon->ready_fd >= 0)
        write_all(daemon->ready_fd, text, strlen(text));
    close_fd(&daemon->ready_fd);
}

void daemon_run(struct daemon *daemon)
{
    static const int numbers[LENGTH_OF(daemon->signals)] = { SIGTERM, SIGINT };
    for (size_t i = 0; i < LENGTH_OF(numbers); i++) {
        uv_signal_init(&daemon->loop, &daemon->signals[i]);
        daemon->signals[i].data = daemon;
        uv_signal_start(&daemon->signals[i], on_signal, numbers[i]);
    }
    log_info("version " PACKAGE_VERSION " serves %s as host %s", daemon->root, daemon->host);
    report(daemon, DAEMON_READY);
    uv_run(&daemon->loop, UV_RUN_DEFAULT);
}

int daemon_close(struct daemon *daemon, const struct drover_error *err)
{
    uv_loop_close(&daemon->loop);
    close_fd(&daemon->lock_fd);
    if (err)
        log_error("%s", err->message);
    report(daemon, err ? err->message : DAEMON_READY);
    free(daemon->root);
    free(daemon->host);
    return err ? EXIT_FAILURE : EXIT_SUCCESS;
}
