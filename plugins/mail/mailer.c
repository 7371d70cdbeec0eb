#include "mailer.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LEADING_ARGUMENTS = 3,
    MAX_ARGUMENTS = 64, /* well above a job's limit on addresses */
    MAILER_SECONDS = 30,
    CHECKS_PER_SECOND = 100,
    MICROSECONDS_PER_SECOND = 1000000,
};

/* In a process group of its own, so that all of it can be killed, and with ordinary signals. */
static int spawn_with_input(char *const arguments[], int input, pid_t *pid)
{
    sigset_t all;
    sigset_t none;
    sigfillset(&all);
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF |
                                              POSIX_SPAWN_SETSIGMASK);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    int failure = posix_spawnp(pid, arguments[0], &actions, &attributes, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return failure;
}

/* The body goes through a file in memory, so a mailer that never reads blocks nobody. */
static int spawn_with_body(char *const arguments[], const char *body, pid_t *pid)
{
    int input = memfd_create("mail", MFD_CLOEXEC);
    if (input < 0)
        return errno;
    int failure = pwrite(input, body, strlen(body), 0) < 0 ? errno : 0;
    if (!failure)
        failure = spawn_with_input(arguments, input, pid);
    close(input);
    return failure;
}

/* Returns 0, or an errno. */
static int spawn_mailer(const struct letter *letter, pid_t *pid)
{
    char *addresses = strdup(letter->recipients);
    if (!addresses)
        return ENOMEM;
    char *arguments[MAX_ARGUMENTS + 1] = { letter->mailer, "-s", letter->subject };
    char *rest = addresses;
    for (size_t i = LEADING_ARGUMENTS; rest && i < MAX_ARGUMENTS; i++)
        arguments[i] = strsep(&rest, ",");
    int failure = spawn_with_body(arguments, letter->body, pid);
    free(addresses);
    return failure;
}

static int await_mailer(pid_t pid)
{
    int status = 0;
    for (int check = 0; waitpid(pid, &status, WNOHANG) == 0; check++) {
        if (check >= MAILER_SECONDS * CHECKS_PER_SECOND)
            kill(-pid, SIGKILL);
        usleep(MICROSECONDS_PER_SECOND / CHECKS_PER_SECOND);
    }
    return status;
}

void mailer_send(const struct drover_services *core, const struct letter *letter)
{
    pid_t pid = 0;
    int failure = spawn_mailer(letter, &pid);
    if (failure)
        core->log(DROVER_LOG_WARNING,
                  "cannot run the mailer %s: %s; install one, or set the global \"mailer\"",
                  letter->mailer, strerror(failure));
    else if (await_mailer(pid) != 0)
        core->log(DROVER_LOG_WARNING, "%s failed to send \"%s\"", letter->mailer, letter->subject);
}
