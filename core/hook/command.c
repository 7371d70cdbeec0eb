#include "hook/command.h"

#include <fcntl.h>
#include <grp.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"

#define MAX_OUTPUT MIB

enum {
    CHUNK_SIZE = 4096,
    /* Only a kernel without pidfds makes this matter. */
    LOOK_AGAIN_MS = 50
};

static int become(const struct login *login)
{
    setenv("USER", login->name, 1);
    setenv("LOGNAME", login->name, 1);
    setenv("HOME", text_or(login->home, "/"), 1);
    if (geteuid() != 0)
        return 0;
    gid_t *groups = xalloc(login->groups.count * sizeof *groups);
    for (size_t i = 0; i < login->groups.count; i++)
        groups[i] = (gid_t)login->groups.items[i];
    bool changed = setgroups(login->groups.count, groups) == 0 && setgid((gid_t)login->gid) == 0 &&
                   setuid((uid_t)login->uid) == 0;
    free(groups);
    return changed ? 0 : -1;
}

static _Noreturn void execute(struct command *command, int output)
{
    setpgid(0, 0);
    signal(SIGPIPE, SIG_DFL);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    closefrom(STDERR_FILENO + 1);
    char **words = texts_vector(&command->words);
    if (!command->login || become(command->login) == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        execvp(words[0], words);
    }
    dprintf(STDERR_FILENO, "cannot run %s: %m\n", words[0]);
    _exit(COMMAND_NOT_RUN);
}

/* Takes what is there. Closes the pipe at its end. */
static void gather(struct command *command, int *pipe)
{
    char chunk[CHUNK_SIZE];
    ssize_t size = -1;
    for (int64_t taken = 0; *pipe >= 0 && taken < MAX_OUTPUT; taken += size) {
        size = read(*pipe, chunk, sizeof chunk);
        if (size <= 0)
            break;
        buffer_add(&command->output, chunk, MIN((size_t)size, MAX_OUTPUT - command->output.size));
    }
    if (size == 0)
        close_fd(pipe);
}

/* It is the program's end that counts, and not the pipe's: it may have left a daemon behind. */
static void await(struct command *command, pid_t child, int *pipe)
{
    int ended = (int)syscall(SYS_pidfd_open, child, 0);
    int status = 0;
    bool is_late = false;
    while (!is_late && waitpid(child, &status, WNOHANG) == 0) {
        int64_t left = command->deadline - clock_monotonic();
        is_late = left <= 0;
        struct pollfd watched[] = { { .fd = *pipe, .events = POLLIN },
                                    { .fd = ended, .events = POLLIN } };
        poll(watched, LENGTH_OF(watched), (int)MIN(MAX(left, 0), (int64_t)LOOK_AGAIN_MS));
        gather(command, pipe);
    }
    if (is_late) {
        kill(-child, SIGKILL);
        kill(child, SIGKILL);
        waitpid(child, &status, 0);
    }
    gather(command, pipe);
    close_fd(&ended);
    command->status =
        WIFSIGNALED(status) ? EXIT_SIGNAL_BASE + WTERMSIG(status) : WEXITSTATUS(status);
    if (is_late)
        command->status = COMMAND_TIMED_OUT;
}

int command_run(struct command *command, struct drover_error *err)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) < 0)
        return FAIL(err, "cannot make a pipe: %m");
    fflush(stdout);
    pid_t child = fork();
    if (child == 0)
        execute(command, ends[1]);
    int status = child < 0 ? FAIL(err, "cannot fork: %m") : 0;
    close(ends[1]);
    set_nonblocking(ends[0]);
    if (child > 0)
        await(command, child, &ends[0]);
    close_fd(&ends[0]);
    return status;
}
