#include "command.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    MS_PER_SECOND = 1000,
    NS_PER_MS = 1000000,
    OUTPUT_LIMIT = 16 * 1024 * 1024,
    CHUNK_SIZE = 16384,
    EXIT_NOT_RUN = 127,
    EXIT_POLL_MS = 2
};

enum outcome {
    OUTCOME_DONE,
    OUTCOME_LATE,
    OUTCOME_TOO_LONG
};

static int64_t now_in_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * MS_PER_SECOND + now.tv_nsec / NS_PER_MS;
}

static _Noreturn void become_command(const char *command, int output, int errors)
{
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (dup2(output, STDOUT_FILENO) >= 0 && dup2(errors, STDERR_FILENO) >= 0)
        execl("/bin/sh", "sh", "-c", command, (char *)NULL);
    _exit(EXIT_NOT_RUN);
}

static enum outcome gather(int fd, int64_t deadline, FILE *output)
{
    char chunk[CHUNK_SIZE];
    for (size_t total = 0; total <= OUTPUT_LIMIT;) {
        int64_t left = deadline - now_in_ms();
        if (left <= 0)
            return OUTCOME_LATE;
        if (poll(&(struct pollfd){ .fd = fd, .events = POLLIN }, 1, (int)left) <= 0)
            continue;
        ssize_t size = read(fd, chunk, sizeof chunk);
        if (size <= 0)
            return OUTCOME_DONE;
        /* A NUL would hide all that follows it. */
        for (ssize_t i = 0; i < size; i++)
            fputc(chunk[i] ? chunk[i] : '?', output);
        total += (size_t)size;
    }
    return OUTCOME_TOO_LONG;
}

/* It leaves the child unreaped, so that the number of its group stays its own. */
static enum outcome await_exit(pid_t child, int64_t deadline)
{
    siginfo_t info = { 0 };
    while (waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT) == 0 && !info.si_pid) {
        if (now_in_ms() >= deadline)
            return OUTCOME_LATE;
        poll(NULL, 0, EXIT_POLL_MS);
    }
    return OUTCOME_DONE;
}

static int follow(const struct drover_services *core, pid_t child, int fd, double seconds,
                  struct command_result *result, struct drover_error *err)
{
    int64_t deadline = now_in_ms() + (int64_t)(seconds * MS_PER_SECOND);
    size_t size;
    FILE *output = open_memstream(&result->output, &size);
    enum outcome outcome = output ? gather(fd, deadline, output) : OUTCOME_TOO_LONG;
    if (output && fclose(output) != 0)
        outcome = OUTCOME_TOO_LONG;
    if (outcome == OUTCOME_DONE)
        outcome = await_exit(child, deadline);
    kill(-child, SIGKILL);
    int status = 0;
    waitpid(child, &status, 0);
    result->exit_status = WEXITSTATUS(status);
    if (outcome == OUTCOME_LATE)
        return core->fail(err, "the command did not end within %g s", seconds);
    if (outcome == OUTCOME_TOO_LONG)
        return core->fail(err, "the command printed over 16 MiB; ask for fewer features with -f");
    if (WIFSIGNALED(status))
        return core->fail(err, "the command was killed by signal %d", WTERMSIG(status));
    return 0;
}

int command_run(const struct drover_services *core, const char *command, double seconds,
                struct command_result *result, struct drover_error *err)
{
    *result = (struct command_result){ 0 };
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) < 0)
        return core->fail(err, "cannot make a pipe: %s", strerror(errno));
    int errors = memfd_create("errors", MFD_CLOEXEC);
    pid_t child = errors < 0 ? -1 : fork();
    if (child == 0)
        become_command(command, ends[1], errors);
    int status = child < 0 ? core->fail(err, "cannot start the command: %s", strerror(errno)) : 0;
    close(ends[1]);
    if (child > 0) {
        setpgid(child, child);
        status = follow(core, child, ends[0], seconds, result, err);
    }
    if (errors >= 0 && pread(errors, result->errors, sizeof result->errors - 1, 0) > 0)
        result->errors[strcspn(result->errors, "\r\n")] = '\0';
    if (errors >= 0)
        close(errors);
    close(ends[0]);
    return status;
}
