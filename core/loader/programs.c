#include "loader/programs.h"

#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/text.h"
#include "model/run.h"

enum {
    LOOK_AGAIN_MS = 10
};

static void detach(posix_spawnattr_t *attributes)
{
    sigset_t signals;
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(attributes, &signals);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(attributes, &signals);
    posix_spawnattr_setflags(attributes,
                             POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
}

static int spawn(const struct drover_program *program, int input, struct drover_error *err)
{
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    detach(&attributes);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    char *const *words = (char *const *)program->words;
    char *const *environment = program->environment ? (char *const *)program->environment : environ;
    pid_t pid = 0;
    int cause = posix_spawnp(&pid, words[0], &actions, &attributes, words, environment);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return cause ? FAIL(err, "%s", strerror(cause)) : pid;
}

/* The input goes through a file in memory, so a program that never reads it blocks nobody. */
int program_start(const struct drover_program *program, struct drover_error *err)
{
    if (!program->words || !program->words[0])
        return FAIL(err, "no program is named");
    const char *text = text_or(program->input, "");
    int input = memfd_create("input", MFD_CLOEXEC);
    bool has_input =
        input >= 0 && write_all(input, text, strlen(text)) == 0 && lseek(input, 0, SEEK_SET) == 0;
    int pid = has_input ? spawn(program, input, err) : FAIL(err, "%m");
    close_fd(&input);
    return pid;
}

int program_run(const struct drover_program *program, double seconds, struct drover_error *err)
{
    pid_t pid = program_start(program, err);
    if (pid < 0)
        return -1;
    int64_t began = clock_monotonic();
    int status = 0;
    pid_t ended;
    while ((ended = waitpid(pid, &status, WNOHANG)) == 0) {
        if ((double)(clock_monotonic() - began) >= seconds * MS_PER_SECOND)
            kill(-pid, SIGKILL);
        clock_sleep(LOOK_AGAIN_MS);
    }
    if (ended < 0)
        return FAIL(err, "its exit status is lost: %m");
    return WIFSIGNALED(status) ? EXIT_SIGNAL_BASE + WTERMSIG(status) : WEXITSTATUS(status);
}
