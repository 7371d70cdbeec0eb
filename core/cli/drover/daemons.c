/* Starting and stopping the daemons. */
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/paths.h"
#include "cli/drover/drover.h"
#include "wire/readiness.h"

#define LOG_MODE 0600
#define READY_FD 3
#define READY_FD_TEXT "3"

enum {
    POLL_MS = 2,
    PATIENCE_MS = 60000,
    EXIT_PATIENCE_MS = 10000
};

const struct daemon_info daemons[DAEMON_COUNT] = {
    [DAEMON_MASTER] = { "master", "droverd", PATH_MASTER_SOCKET, PATH_MASTER_LOCK,
                        PATH_MASTER_LOG },
    [DAEMON_EXECD] = { "execd", "drover-execd", PATH_EXECD_SOCKET, PATH_EXECD_LOCK,
                       PATH_EXECD_LOG },
};

bool daemon_is_running(const char *root, enum daemon_kind kind, pid_t *pid)
{
    char *path = path_join(root, daemons[kind].lock);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    free(path);
    struct flock lock = { .l_type = F_WRLCK };
    bool running = fd >= 0 && fcntl(fd, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
    close_fd(&fd);
    if (pid)
        *pid = running ? lock.l_pid : 0;
    return running;
}

/* The daemon keeps nothing of its starter: no terminal, no descriptor, no blocked signal. */
static _Noreturn void become_daemon(const char *root, const char *program, char **arguments,
                                    int log, int ready)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGCHLD, SIG_DFL);
    setsid();
    int nothing = open("/dev/null", O_RDWR);
    dup2(nothing, STDIN_FILENO);
    dup2(nothing, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    dup2(ready, READY_FD);
    fcntl(READY_FD, F_SETFD, 0);
    closefrom(READY_FD + 1);
    setenv("DROVER_ROOT", root, 1);
    execv(program, arguments);
    dprintf(READY_FD, "cannot run %s: %m", program);
    _exit(EXIT_FAILURE);
}

/* Forks twice, so that the daemon is nobody's child. Returns what it wrote to its pipe. */
static int launch(const char *root, const char *program, char **arguments, int log,
                  struct buffer *said)
{
    int ready[2];
    if (pipe2(ready, O_CLOEXEC) < 0)
        return -1;
    pid_t child = fork();
    if (child == 0) {
        if (fork() == 0)
            become_daemon(root, program, arguments, log, ready[1]);
        _exit(EXIT_SUCCESS);
    }
    close_fd(&ready[1]);
    int status = child < 0 ? -1 : read_all(ready[0], DROVER_ERROR_MAX, said);
    close_fd(&ready[0]);
    if (child > 0)
        waitpid(child, NULL, 0);
    return status;
}

int daemon_launch(const char *root, enum daemon_kind kind, char *const *words,
                  struct drover_error *err)
{
    char *program = install_file(INSTALL_DAEMONS, daemons[kind].program);
    char *log_path = path_join(root, daemons[kind].log);
    struct texts arguments = { 0 };
    texts_add(&arguments, daemons[kind].program);
    texts_add(&arguments, DAEMON_READY_OPTION);
    texts_add(&arguments, READY_FD_TEXT);
    for (; words && *words; words++)
        texts_add(&arguments, *words);

    struct buffer said = { 0 };
    int status = 0;
    int log = open(log_path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, LOG_MODE);
    if (log < 0)
        status = FAIL(err, "cannot open %s: %m", log_path);
    else if (launch(root, program, texts_vector(&arguments), log, &said) < 0)
        status = FAIL(err, "cannot start %s: %m", program);
    else if (said.size == 0)
        status = FAIL(err, "%s died while starting; see %s", daemons[kind].program, log_path);
    else if (strcmp(said.data, DAEMON_READY) != 0)
        status = FAIL(err, "%s: %s", daemons[kind].program, said.data);
    close_fd(&log);
    buffer_clear(&said);
    texts_clear(&arguments);
    free(log_path);
    free(program);
    return status;
}

static int check_access(const char *root, struct drover_error *err)
{
    char *host = cluster_host_name(root, err);
    if (!host)
        return -1;
    free(host);
    char *logs = path_join(root, PATH_LOG);
    int status = access(logs, W_OK) < 0
                     ? DENIED(err, "only its owner can start or stop the cluster in %s: %m", root)
                     : 0;
    free(logs);
    return status;
}

static bool answers(const char *root, enum daemon_kind kind)
{
    struct status status;
    struct drover_error err;
    const char *socket = kind == DAEMON_MASTER ? cluster_master_socket(root) : daemons[kind].socket;
    bool answered =
        client_probe(root, socket, &status, &err) == 0 || err.code == DROVER_ERROR_AGAIN;
    record_clear(&status_schema, &status);
    return answered;
}

/* A daemon that holds its lock but does not answer is either still starting or already dying. */
int daemon_start(const char *root, enum daemon_kind kind, struct drover_error *err)
{
    if (check_access(root, err) < 0)
        return -1;
    for (int64_t deadline = clock_monotonic() + PATIENCE_MS; clock_monotonic() < deadline;
         clock_sleep(POLL_MS)) {
        if (daemon_is_running(root, kind, NULL)) {
            if (answers(root, kind))
                return 0;
        } else if (daemon_launch(root, kind, NULL, err) == 0) {
            return 0;
        } else if (!daemon_is_running(root, kind, NULL)) {
            return -1;
        }
    }
    return FAIL(err, "%s is running but does not answer; see %s/%s", daemons[kind].program, root,
                daemons[kind].log);
}

static bool host_is_up(const char *root)
{
    struct status status;
    struct drover_error err;
    /* A master in trouble takes no hosts, and says so to whoever asks it for something. */
    bool settled = client_probe(root, PATH_MASTER_SOCKET, &status, &err) == 0
                       ? status.callers_host_up || status.fault
                       : err.code == DROVER_ERROR_AGAIN;
    record_clear(&status_schema, &status);
    return settled;
}

/* Returns 1 once there is nothing more to wait for, 0 until then, or -1. */
static int check_remote_join(const char *root, struct drover_error *err)
{
    struct status execd;
    if (client_probe(root, PATH_EXECD_SOCKET, &execd, err) < 0)
        return -1;
    int code = (int)execd.fault_code;
    int status = code == DROVER_ERROR_NOT_FOUND || (execd.connected && host_is_up(root));
    if (code == DROVER_ERROR_UNREACHABLE || code == DROVER_ERROR_DENIED)
        status = FAIL_AS(err, code, "the execd runs, and keeps trying to join: %s", execd.fault);
    record_clear(&status_schema, &execd);
    return status;
}

static int check_join(const char *root, struct drover_error *err)
{
    if (!daemon_is_running(root, DAEMON_EXECD, NULL))
        return 1;
    if (cluster_is_joined(root))
        return check_remote_join(root, err);
    return !daemon_is_running(root, DAEMON_MASTER, NULL) || host_is_up(root);
}

int daemons_await_join(const char *root, struct drover_error *err)
{
    for (int64_t deadline = clock_monotonic() + PATIENCE_MS; clock_monotonic() < deadline;
         clock_sleep(POLL_MS)) {
        int status = check_join(root, err);
        if (status != 0)
            return status < 0 ? -1 : 0;
    }
    return FAIL(err, "the execd has not joined the master; see %s/" PATH_EXECD_LOG, root);
}

static bool lets_go_of_lock(const char *root, enum daemon_kind kind, pid_t pid)
{
    pid_t holder;
    for (int64_t deadline = clock_monotonic() + PATIENCE_MS; clock_monotonic() < deadline;
         clock_sleep(POLL_MS))
        if (!daemon_is_running(root, kind, &holder) || holder != pid)
            return true;
    return false;
}

int daemon_stop(const char *root, enum daemon_kind kind, struct drover_error *err)
{
    pid_t pid;
    if (check_access(root, err) < 0)
        return -1;
    if (!daemon_is_running(root, kind, &pid))
        return 0;
    if (pid <= 0)
        return FAIL(err, "%s runs in another PID namespace; stop it from there",
                    daemons[kind].program);
    int process = (int)syscall(SYS_pidfd_open, pid, 0);
    /* First: later, it would cancel the stop that LeakSanitizer needs at exit. */
    kill(pid, SIGCONT);
    kill(pid, SIGTERM);
    bool has_stopped = lets_go_of_lock(root, kind, pid);
    /* It still has to exit, and a master may be sending the last mail. */
    if (has_stopped && process >= 0)
        poll(&(struct pollfd){ .fd = process, .events = POLLIN }, 1, EXIT_PATIENCE_MS);
    close_fd(&process);
    if (has_stopped)
        return 0;
    return FAIL(err, "%s (process %d) does not stop; kill -9 loses no job", daemons[kind].program,
                (int)pid);
}
