#include "libdrover/coprocess.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"

#define MAX_LINE (4 * MIB)
#define READ_SIZE (64 * KIB)

enum {
    READ_END,
    WRITE_END
};

struct coprocess {
    pid_t pid;
    /* The read end stays open here too, so that writing never raises SIGPIPE in a caller. */
    int input[2];
    int output;
    int cancel_fd;
    struct buffer unsent;
    struct buffer received;
};

/* All that the child needs. It may not allocate, because the caller may have threads. */
struct launch {
    char *arguments[2];
    char **environment;
    const struct login *login;
    gid_t *groups;
    int input;
    int output;
};

static int become(const struct launch *launch)
{
    const struct login *login = launch->login;
    if (!login)
        return 0;
    if (setgroups(login->groups.count, launch->groups) < 0 || setgid((gid_t)login->gid) < 0)
        return -1;
    return setuid((uid_t)login->uid);
}

/* Returns only on failure, with errno set. */
static void execute(const struct launch *launch)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    setpgid(0, 0);
    /* A caller without standard streams gets pipes in their places, so move these clear first. */
    int input = fcntl(launch->input, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    int output = fcntl(launch->output, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (input < 0 || output < 0 || dup2(input, STDIN_FILENO) < 0 ||
        dup2(output, STDOUT_FILENO) < 0 || become(launch) < 0)
        return;
    execve(launch->arguments[0], launch->arguments, launch->environment);
}

static int explain_failure(const char *path, int cause, struct drover_error *err)
{
    if (cause == ENOENT && access(path, F_OK) == 0)
        return FAIL(err, "the interpreter on its #! line does not exist; if the file was saved on "
                         "Windows, convert it with dos2unix");
    if (cause == ENOEXEC)
        return FAIL(err,
                    "it does not start with #!; add that line, with no byte order mark before it");
    return FAIL(err, "cannot run it: %s", strerror(cause));
}

/* Waits until the child has become the script. Returns 0, or the errno of what kept it from that.
 */
static int spawn(const struct launch *launch, pid_t *pid)
{
    int report[2];
    if (pipe2(report, O_CLOEXEC) < 0)
        return errno;
    *pid = fork();
    int cause = *pid < 0 ? errno : 0;
    if (*pid == 0) {
        execute(launch);
        cause = errno;
        write_all(report[WRITE_END], &cause, sizeof cause);
        _exit(EXIT_FAILURE);
    }
    close(report[WRITE_END]);
    while (read(report[READ_END], &cause, sizeof cause) < 0 && errno == EINTR)
        continue;
    close(report[READ_END]);
    return cause;
}

static int connect_and_spawn(struct coprocess *process, struct launch *launch)
{
    int output[2];
    if (pipe2(process->input, O_CLOEXEC) < 0 || pipe2(output, O_CLOEXEC) < 0)
        return errno;
    process->output = output[READ_END];
    set_nonblocking(process->input[WRITE_END]);
    launch->input = process->input[READ_END];
    launch->output = output[WRITE_END];
    int cause = spawn(launch, &process->pid);
    close(output[WRITE_END]);
    return cause;
}

struct coprocess *coprocess_start(const char *path, const struct login *login, char **environment,
                                  int cancel_fd, struct drover_error *err)
{
    struct coprocess *process = xalloc(sizeof *process);
    *process = (struct coprocess){ .input = { -1, -1 }, .output = -1, .cancel_fd = cancel_fd };
    size_t group_count = login ? login->groups.count : 0;
    struct launch launch = { .arguments = { xstrdup(path) },
                             .environment = environment,
                             .login = login,
                             .groups = xalloc(group_count * sizeof(gid_t)) };
    for (size_t i = 0; i < group_count; i++)
        launch.groups[i] = (gid_t)login->groups.items[i];
    int cause = connect_and_spawn(process, &launch);
    free(launch.groups);
    free(launch.arguments[0]);
    if (cause == 0)
        return process;
    explain_failure(path, cause, err);
    coprocess_stop(process, 0);
    return NULL;
}

void coprocess_printf(struct coprocess *process, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = xvformat(format, arguments);
    va_end(arguments);
    buffer_add(&process->unsent, text, strlen(text));
    free(text);
}

static void write_some(struct coprocess *process)
{
    if (process->unsent.size == 0)
        return;
    ssize_t size = write(process->input[WRITE_END], process->unsent.data, process->unsent.size);
    if (size > 0)
        buffer_consume(&process->unsent, (size_t)size);
}

static int read_some(struct coprocess *process, struct drover_error *err)
{
    ssize_t size = read(process->output, buffer_reserve(&process->received, READ_SIZE), READ_SIZE);
    if (size == 0 || (size < 0 && errno != EINTR))
        return FAIL(err, "it ended without an answer");
    buffer_grew(&process->received, size > 0 ? (size_t)size : 0);
    return 0;
}

/* Waits once, and moves what can be moved in both directions. */
static int exchange(struct coprocess *process, int64_t deadline, struct drover_error *err)
{
    write_some(process);
    struct pollfd waits[] = {
        { .fd = process->output, .events = POLLIN },
        { .fd = process->cancel_fd, .events = POLLIN },
        { .fd = process->unsent.size ? process->input[WRITE_END] : -1, .events = POLLOUT },
    };
    int64_t left = deadline - clock_monotonic();
    if (left <= 0)
        return FAIL_AS(err, DROVER_ERROR_AGAIN, "it did not answer in time");
    if (poll(waits, LENGTH_OF(waits), (int)left) < 0)
        return errno == EINTR ? 0 : FAIL(err, "cannot wait for it: %m");
    if (waits[1].revents)
        return FAIL_AS(err, DROVER_ERROR_CANCELLED, "interrupted");
    return waits[0].revents ? read_some(process, err) : 0;
}

char *coprocess_read_line(struct coprocess *process, int64_t deadline, struct drover_error *err)
{
    struct buffer *received = &process->received;
    const char *end;
    while (!(end = memchr(buffer_text(received), '\n', received->size))) {
        if (received->size > MAX_LINE) {
            error_set(err, DROVER_ERROR_FAILED, "it sent a line of over %s",
                      format_memory(MAX_LINE, 0).text);
            return NULL;
        }
        if (exchange(process, deadline, err) < 0)
            return NULL;
    }
    size_t length = (size_t)(end - received->data);
    char *line = xmemdup(received->data, length - (length && end[-1] == '\r'));
    buffer_consume(received, length + 1);
    return line;
}

bool coprocess_is_behind(const struct coprocess *process)
{
    int unread = 0;
    ioctl(process->input[READ_END], FIONREAD, &unread);
    return process->unsent.size || unread;
}

static void await_end_of_output(struct coprocess *process, int64_t deadline)
{
    struct drover_error ignored;
    process->cancel_fd = -1;
    do
        buffer_clear(&process->received);
    while (exchange(process, deadline, &ignored) == 0);
}

void coprocess_stop(struct coprocess *process, int64_t grace)
{
    if (!process)
        return;
    write_some(process);
    buffer_clear(&process->unsent);
    close_fd(&process->input[WRITE_END]);
    close_fd(&process->input[READ_END]);
    if (process->pid > 0) {
        await_end_of_output(process, clock_monotonic() + grace);
        kill(-process->pid, SIGKILL);
        kill(process->pid, SIGKILL); /* it may have left its group */
        while (waitpid(process->pid, NULL, 0) < 0 && errno == EINTR)
            continue;
    }
    close_fd(&process->output);
    buffer_clear(&process->received);
    free(process);
}
