#include "shepherd/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/files.h"
#include "model/environment.h"
#include "shepherd/command.h"
#include "shepherd/identity.h"
#include "shepherd/streams.h"
#include "shepherd/variables.h"

#define OUTPUT_MODE 0666

static _Noreturn void give_up(const struct launch *launch, enum failure code,
                              const struct drover_error *err)
{
    struct launch_failure failure = { code, *err };
    write_all(launch->report, &failure, sizeof failure);
    _exit(EXIT_FAILURE);
}

/* The execd's helpers start with every other signal at its default. */
static void reset_signals(void)
{
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

static int enter_directory(const struct launch *launch, struct texts *environment,
                           struct drover_error *err)
{
    const struct start *start = &launch->shepherd->start;
    const char *directory = streams_directory(start);
    if (launch->attachment && launch->attachment->directory)
        directory = launch->attachment->directory;
    if (chdir(directory) < 0)
        return FAIL(err, "cannot change to the working directory \"%s\": %m%s", directory,
                    directory == start->login.home ? "; choose another with -cwd or -wd" : "");
    environment_set(environment, "PWD", directory);
    return 0;
}

static int open_file(const struct start *start, int stream, struct texts *environment,
                     struct drover_error *err)
{
    static const char *const variables[] = { "SGE_STDIN_PATH", "SGE_STDOUT_PATH",
                                             "SGE_STDERR_PATH" };
    char *path = streams_path(start, stream);
    int flags = stream == STDIN_FILENO ? O_RDONLY : O_WRONLY | O_CREAT | O_APPEND;
    bool merged = stream == STDERR_FILENO && start->job.spec.merge_stderr;
    int fd = merged ? dup(STDOUT_FILENO) : open(path, flags | O_NOCTTY, OUTPUT_MODE);
    int status = 0;
    if (fd < 0 || dup2(fd, stream) < 0)
        status = FAIL(err, "cannot open %s file \"%s\": %m",
                      stream == STDIN_FILENO ? "input" : "output", path);
    close_fd(&fd);
    environment_set(environment, variables[stream], path);
    free(path);
    return status;
}

static int open_streams(const struct launch *launch, struct texts *environment,
                        struct drover_error *err)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (!launch->attachment) {
            if (open_file(&launch->shepherd->start, stream, environment, err) < 0)
                return -1;
        } else if (dup2(launch->streams[stream], stream) < 0) {
            return FAIL(err, "cannot connect the job's streams: %m");
        }
    }
    if (launch->attachment && launch->attachment->pty && ioctl(STDIN_FILENO, TIOCSCTTY, 0) < 0)
        return FAIL(err, "cannot take the terminal: %m");
    return 0;
}

/* Limits are only ever lowered. Without a soft one, a process may go up to the hard one. */
static void set_limit(int resource, double soft, double hard)
{
    struct rlimit limit;
    if ((isinf(soft) && isinf(hard)) || getrlimit(resource, &limit) < 0)
        return;
    if (hard < (double)limit.rlim_max)
        limit.rlim_max = (rlim_t)hard;
    limit.rlim_cur = soft < (double)limit.rlim_max ? (rlim_t)soft : limit.rlim_max;
    setrlimit(resource, &limit);
}

static void set_limits(const struct shepherd *shepherd)
{
    static const struct {
        int resource;
        enum resource_index soft;
        enum resource_index hard;
    } kinds[] = {
        { RLIMIT_CPU, RESOURCE_S_CPU, RESOURCE_H_CPU },
        { RLIMIT_FSIZE, RESOURCE_S_FSIZE, RESOURCE_H_FSIZE },
        { RLIMIT_DATA, RESOURCE_S_DATA, RESOURCE_H_DATA },
        { RLIMIT_STACK, RESOURCE_S_STACK, RESOURCE_H_STACK },
        { RLIMIT_CORE, RESOURCE_S_CORE, RESOURCE_H_CORE },
        { RLIMIT_RSS, RESOURCE_S_RSS, RESOURCE_H_RSS },
        { RLIMIT_AS, RESOURCE_S_VMEM, RESOURCE_H_VMEM },
    };
    set_limit(RLIMIT_NOFILE, (double)shepherd->site->descriptor_limit, INFINITY);
    for (size_t i = 0; i < LENGTH_OF(kinds); i++)
        set_limit(kinds[i].resource, shepherd->limits[kinds[i].soft],
                  shepherd->limits[kinds[i].hard]);
}

/* Everything that the user named is touched only after this process has become that user. */
_Noreturn void launch_enter(void *argument)
{
    const struct launch *launch = argument;
    const struct shepherd *shepherd = launch->shepherd;
    struct drover_error err = { 0 };
    setsid();
    reset_signals();
    if (identity_assume(&shepherd->start.login, &err) < 0)
        give_up(launch, FAILURE_BEFORE_JOB, &err);

    struct texts environment = variables_for_step(shepherd, launch->attachment);
    if (enter_directory(launch, &environment, &err) < 0)
        give_up(launch, FAILURE_DIRECTORY, &err);
    if (open_streams(launch, &environment, &err) < 0)
        give_up(launch, FAILURE_STREAM, &err);

    struct command command = command_for_step(shepherd, launch->attachment);
    char **arguments = texts_vector(&command.arguments);
    environ = texts_vector(&environment);
    set_limits(shepherd); /* last, because they may leave no room to allocate */
    execvp(command.program, arguments);
    error_set(&err, DROVER_ERROR_FAILED, "cannot run %s \"%s\": %m", command.role, command.program);
    give_up(launch, FAILURE_SHELL, &err);
}
